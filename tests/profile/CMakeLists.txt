add_compile_definitions(STORED_PROFILE="${CMAKE_CURRENT_SOURCE_DIR}/format-1.tea")
teasim_unit_tests(USES teasim_profile)
