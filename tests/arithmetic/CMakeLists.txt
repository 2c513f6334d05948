# The arithmetic units on a bench of their own, which tests/e2e/test_arithmetic.py drives.
if(TEASIM_SANITIZE)
  return()
endif()
find_package(verilator REQUIRED HINTS $ENV{VERILATOR_ROOT})

set(list ${PROJECT_SOURCE_DIR}/rtl/exec/arithmetic.f)
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${list})
file(STRINGS ${list} sources)
list(TRANSFORM sources PREPEND ${PROJECT_SOURCE_DIR}/)

add_executable(arithmetic_bench bench.cpp)
target_include_directories(arithmetic_bench PRIVATE ${PROJECT_SOURCE_DIR})
set_target_properties(arithmetic_bench PROPERTIES CXX_EXTENSIONS OFF)
verilate(arithmetic_bench SOURCES ${sources} arithmetic_bench.sv PREFIX Varithmetic_bench
         TOP_MODULE arithmetic_bench VERILATOR_ARGS -Wall --assert)
