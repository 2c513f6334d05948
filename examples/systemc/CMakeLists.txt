# A project of its own, built against an installed teasim.
cmake_minimum_required(VERSION 3.25)
project(platform LANGUAGES C CXX)

find_package(teasim REQUIRED COMPONENTS systemc)

add_executable(platform platform.cpp)
target_link_libraries(platform PRIVATE teasim::systemc)
