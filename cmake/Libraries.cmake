# What every library of the project shares: include root, warnings and sanitizers.
find_package(PkgConfig REQUIRED)
pkg_check_modules(GLIB REQUIRED IMPORTED_TARGET GLOBAL glib-2.0)

add_library(teasim_options INTERFACE)
target_include_directories(teasim_options INTERFACE $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}>)
target_compile_definitions(teasim_options INTERFACE _GNU_SOURCE)
target_link_libraries(teasim_options INTERFACE PkgConfig::GLIB m)
if(TEASIM_SANITIZE)
  set(sanitizers -fsanitize=address,undefined -fno-sanitize-recover=all)
  target_compile_options(teasim_options INTERFACE $<$<COMPILE_LANGUAGE:C>:${sanitizers} -g -O1>)
  target_link_options(teasim_options INTERFACE ${sanitizers})
endif()

function(teasim_warnings target)
  target_compile_options(${target} PRIVATE -Wall -Wextra $<$<BOOL:${TEASIM_WERROR}>:-Werror>)
endfunction()

# teasim_library(NAME [USES library...]): teasim_NAME, from every C file in the current folder.
function(teasim_library name)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "" USES)
  file(GLOB sources CONFIGURE_DEPENDS *.c)
  add_library(teasim_${name} STATIC ${sources})
  target_link_libraries(teasim_${name} PUBLIC teasim_options ${arg_USES})
  teasim_warnings(teasim_${name})
  set_property(GLOBAL APPEND PROPERTY TEASIM_LIBRARIES teasim_${name})
endfunction()

# Adds each folder below the current one that has a CMakeLists.txt.
function(teasim_add_subdirectories)
  file(GLOB lists CONFIGURE_DEPENDS */CMakeLists.txt)
  foreach(list IN LISTS lists)
    cmake_path(GET list PARENT_PATH folder)
    add_subdirectory(${folder})
  endforeach()
endfunction()
