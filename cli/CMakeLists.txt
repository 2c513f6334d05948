file(GLOB sources CONFIGURE_DEPENDS *.c sweep/*.c)
get_property(libraries GLOBAL PROPERTY TEASIM_LIBRARIES)

add_executable(teasim ${sources})
target_link_libraries(teasim PRIVATE ${libraries})
target_compile_definitions(teasim PRIVATE TEASIM_VERSION="${PROJECT_VERSION}")
set_target_properties(teasim PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
teasim_warnings(teasim)
