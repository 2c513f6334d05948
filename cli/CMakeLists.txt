file(GLOB sources CONFIGURE_DEPENDS *.c sweep/*.c)
get_property(libraries GLOBAL PROPERTY TEASIM_LIBRARIES)

add_executable(teasim ${sources})
target_link_libraries(teasim PRIVATE ${libraries})
target_compile_definitions(teasim PRIVATE TEASIM_VERSION="${PROJECT_VERSION}")
set_target_properties(teasim PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
teasim_warnings(teasim)

# run and cores need every part of the simulator.
if(TARGET teasim_core AND TARGET teasim_linux AND TARGET teasim_attribute AND TARGET teasim_views)
  target_compile_definitions(teasim PRIVATE TEASIM_CAN_RUN)
  target_link_libraries(teasim PRIVATE teasim_core)
else()
  set_source_files_properties(cmd_run.c cmd_cores.c run_options.c PROPERTIES HEADER_FILE_ONLY ON)
endif()
