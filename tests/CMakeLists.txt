pkg_check_modules(CMOCKA REQUIRED IMPORTED_TARGET GLOBAL cmocka)
add_custom_target(unit_tests)

# teasim_unit_tests(USES library...): a CMocka test from each test_*.c in the current folder.
# Its other C files are helpers, linked into all of them.
function(teasim_unit_tests)
  cmake_parse_arguments(PARSE_ARGV 0 arg "" "" USES)
  cmake_path(GET CMAKE_CURRENT_SOURCE_DIR FILENAME area)
  file(GLOB tests CONFIGURE_DEPENDS test_*.c)
  file(GLOB helpers CONFIGURE_DEPENDS *.c)
  list(REMOVE_ITEM helpers ${tests})
  foreach(source IN LISTS tests)
    cmake_path(GET source STEM name)
    add_executable(${area}_${name} ${source} ${helpers})
    target_link_libraries(${area}_${name} PRIVATE teasim_options PkgConfig::CMOCKA ${arg_USES})
    add_dependencies(unit_tests ${area}_${name})
    add_test(NAME ${area}/${name} COMMAND ${area}_${name})
    set_tests_properties(${area}/${name} PROPERTIES LABELS unit)
  endforeach()
endfunction()

teasim_add_subdirectories()
