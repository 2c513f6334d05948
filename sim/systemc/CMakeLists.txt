pkg_check_modules(SYSTEMC IMPORTED_TARGET GLOBAL systemc)
if(NOT SYSTEMC_FOUND)
  message(STATUS "Without SystemC, the core's module is not built")
  return()
endif()

add_library(teasim_systemc STATIC core_module.cpp memory_port.cpp uncore_target.cpp)
target_link_libraries(teasim_systemc PUBLIC teasim_profiler teasim_models PkgConfig::SYSTEMC)
target_compile_features(teasim_systemc PUBLIC cxx_std_17)
# This spells out -std for clang-tidy, whose default is older than the compiler's.
set_target_properties(teasim_systemc PROPERTIES CXX_EXTENSIONS OFF)
teasim_warnings(teasim_systemc)
