# A project of its own, built against an installed teasim.
cmake_minimum_required(VERSION 3.25)
project(hottest LANGUAGES C)

find_package(teasim REQUIRED)

add_executable(hottest hottest.c)
target_link_libraries(hottest PRIVATE teasim::teasim)
