cmake_minimum_required(VERSION 3.25...3.27)
project(teasim VERSION 0.1.0 LANGUAGES C CXX
        DESCRIPTION "Per-instruction cycle stacks from an out-of-order RISC-V core in RTL")

option(TEASIM_TESTS "Build the tests" OFF)
option(TEASIM_WERROR "Treat warnings in the source as errors" OFF)
option(TEASIM_COVERAGE "Count the lines that run, in the C code and the +assert cores" OFF)
option(TEASIM_SANITIZE "Build the C code with ASan and UBSan" OFF)
option(TEASIM_FUZZ "Build the libFuzzer programs, as scripts/fuzz does" OFF)

if(NOT CMAKE_BUILD_TYPE)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "" FORCE)
endif()
set(CMAKE_C_STANDARD 11)
set(CMAKE_CXX_STANDARD 17)
set(CMAKE_C_FLAGS_RELEASE "-O2")
set(CMAKE_CXX_FLAGS_RELEASE "-O2")
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
# The libraries may go into a shared object, but nothing is to replace their functions there.
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
add_compile_options(-fno-semantic-interposition)
# Keeps this machine's paths out of __FILE__, which Verilator's messages use.
add_compile_options(-fmacro-prefix-map=${PROJECT_SOURCE_DIR}/=
                    -fmacro-prefix-map=${PROJECT_BINARY_DIR}/=)

include(cmake/Libraries.cmake)

add_subdirectory(base)
add_subdirectory(tea)
add_subdirectory(sim)
add_subdirectory(profiler)
add_subdirectory(cli)
add_subdirectory(workloads)
include(cmake/Package.cmake)
add_subdirectory(packaging)

if(TEASIM_TESTS)
  enable_testing()
  add_subdirectory(tests)
endif()
