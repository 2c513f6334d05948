# What `cmake --install` and `cpack` deliver.
include(GNUInstallDirs)

add_custom_command(OUTPUT teasim.1.gz
  COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/write-manual $<TARGET_FILE:teasim> teasim.1
  COMMAND gzip -9nf teasim.1
  DEPENDS teasim write-manual teasim.1.in
  COMMENT "Writing the manual page" VERBATIM)
add_custom_target(manual ALL DEPENDS teasim.1.gz)

# All that is installed, without the tests.
get_property(libraries GLOBAL PROPERTY TEASIM_LIBRARIES)
add_custom_target(installable)
add_dependencies(installable teasim manual ${libraries})
if(TARGET teasim_systemc)
  add_dependencies(installable teasim_systemc)
endif()

# After `sudo cmake --install` the list of files is root's, and CMake could not write it again.
install(CODE "file(REMOVE \"${PROJECT_BINARY_DIR}/install_manifest.txt\")")
install(TARGETS teasim)
install(FILES ${CMAKE_CURRENT_BINARY_DIR}/teasim.1.gz DESTINATION ${CMAKE_INSTALL_MANDIR}/man1)
install(FILES completion.bash RENAME teasim
        DESTINATION ${CMAKE_INSTALL_DATADIR}/bash-completion/completions)
install(FILES ../rtl/monitor/teasim_monitor.sv DESTINATION ${CMAKE_INSTALL_DATADIR}/teasim)
install(FILES ../LICENSE RENAME copyright TYPE DOC)
install(FILES ../README.md TYPE DOC OPTIONAL)
install(DIRECTORY ../docs TYPE DOC)

set(CPACK_GENERATOR DEB)
set(CPACK_SOURCE_GENERATOR TGZ)
set(CPACK_SOURCE_IGNORE_FILES "^${PROJECT_SOURCE_DIR}/(build[^/]*|[.]git)/")
set(CPACK_VERBATIM_VARIABLES ON)
set(CPACK_PACKAGE_CONTACT "The teasim authors")
set(CPACK_PACKAGE_DESCRIPTION "\
teasim runs a riscv64 program on an out-of-order core written in SystemVerilog
and shows how many cycles each instruction cost, and which events were to blame.")
set(CPACK_STRIP_FILES ON)
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
set(CPACK_DEBIAN_PACKAGE_RECOMMENDS "gcc-riscv64-linux-gnu, libc6-dev-riscv64-cross")
include(CPack)
