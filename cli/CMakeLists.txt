file(GLOB sources CONFIGURE_DEPENDS *.c sweep/*.c)
get_property(libraries GLOBAL PROPERTY TEASIM_LIBRARIES)

# All of the program but its core models.
add_library(teasim_cli OBJECT ${sources})
target_link_libraries(teasim_cli PUBLIC ${libraries})
target_compile_definitions(teasim_cli PRIVATE TEASIM_VERSION="${PROJECT_VERSION}")
teasim_warnings(teasim_cli)

add_executable(teasim)
target_link_libraries(teasim PRIVATE teasim_models teasim_cli)
set_target_properties(teasim PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
