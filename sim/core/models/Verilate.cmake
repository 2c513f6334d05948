# Verilates presets into teasim_models. Verilator's own verilate() would run at configure time and
# compile a copy of the runtime for each model.
find_package(verilator 5.006 REQUIRED HINTS $ENV{VERILATOR_ROOT})
find_package(Threads REQUIRED GLOBAL)
file(GLOB_RECURSE rtl_sources CONFIGURE_DEPENDS
     ${PROJECT_SOURCE_DIR}/rtl/*.sv ${PROJECT_SOURCE_DIR}/rtl/*.f ${PROJECT_SOURCE_DIR}/rtl/*.vlt)

# Verilator's output is edited only for the version that the edits have been checked against.
set(streamline ${CMAKE_COMMAND} -E true)
if(verilator_VERSION VERSION_EQUAL 5.006)
  set(can_streamline TRUE)
  find_package(Python3 3.9 REQUIRED COMPONENTS Interpreter)
  file(GLOB streamline_sources CONFIGURE_DEPENDS streamline/*.py)
  set(streamline ${CMAKE_COMMAND} -E chdir ${CMAKE_CURRENT_SOURCE_DIR}
                 ${Python3_EXECUTABLE} -B -m streamline)
endif()

# An object library that is compiled against Verilator's headers.
function(teasim_model_objects target)
  add_library(${target} OBJECT ${ARGN})
  target_include_directories(${target} PRIVATE ${PROJECT_SOURCE_DIR})
  target_include_directories(${target} SYSTEM PRIVATE
                             ${VERILATOR_ROOT}/include ${VERILATOR_ROOT}/include/vltstd)
  target_compile_definitions(${target} PRIVATE VL_PRINTF=keep_first_message)
  target_compile_options(${target} PRIVATE -include sim/core/print.hpp)
endfunction()

set(runtime verilated.cpp verilated_threads.cpp verilated_dpi.cpp)
if(models MATCHES "[+]trace")
  find_package(ZLIB REQUIRED GLOBAL)
  list(APPEND runtime verilated_fst_c.cpp)
  target_link_libraries(teasim_core PUBLIC ZLIB::ZLIB)
  # Older Verilators carry a copy of LZ4.
  if(NOT EXISTS ${VERILATOR_ROOT}/include/gtkwave/lz4.c)
    pkg_check_modules(LZ4 REQUIRED liblz4)
    target_link_libraries(teasim_core PUBLIC ${LZ4_LINK_LIBRARIES})
  endif()
endif()
if(TEASIM_COVERAGE)
  list(APPEND runtime verilated_cov.cpp)
endif()
list(TRANSFORM runtime PREPEND ${VERILATOR_ROOT}/include/)
teasim_model_objects(verilator_runtime ../context.cpp ${runtime})
target_compile_options(verilator_runtime PRIVATE -O1)
target_include_directories(verilator_runtime SYSTEM PRIVATE ${LZ4_INCLUDE_DIRS})
target_sources(teasim_core PRIVATE $<TARGET_OBJECTS:verilator_runtime>)
target_link_libraries(teasim_core PUBLIC Threads::Threads)

# Adds the model `name`, as the object libraries ID_hot, ID_cold and ID_shim.
function(teasim_add_model name)
  if(NOT name MATCHES "^([A-Za-z0-9_-]+)([+](assert|trace|notea))?$")
    message(FATAL_ERROR "TEASIM_MODELS: ${name} is not PRESET, PRESET+assert, +trace or +notea")
  endif()
  set(preset ${CMAKE_MATCH_1})
  set(flavour "${CMAKE_MATCH_3}")
  set(preset_file rtl/pkg/presets/${preset}/preset_pkg.sv)
  if(NOT EXISTS ${PROJECT_SOURCE_DIR}/${preset_file})
    message(FATAL_ERROR "TEASIM_MODELS: there is no ${preset_file}")
  endif()
  teasim_model_id(${name} id)
  set(folder ${CMAKE_CURRENT_BINARY_DIR}/${id})

  set(flags_assert --assert --x-initial unique)
  if(TEASIM_COVERAGE)
    list(APPEND flags_assert --coverage-line)
  endif()
  set(flags_trace --trace-fst --trace-structs --trace-max-array 64)
  set(sources_trace -f rtl/monitor/monitor.f)
  set(flags_notea -GWithTea=0)
  # A plain model's cycle is left whole, for streamline to reorder and cut up. Verilator cuts up
  # the others itself, so that they compile in half the time, and tests compare the two kinds.
  # That costs a few percent in speed, which `default` is spared.
  if(can_streamline AND NOT (flavour OR TEASIM_MODEL_OPTIMIZATION OR TEASIM_VERILATOR_FLAGS))
    set(shape -fno-merge-cond)
    set(whole --whole)
  elseif(NOT name STREQUAL "default" OR TEASIM_MODEL_OPTIMIZATION)
    set(shape --output-split-cfuncs 3000)
  endif()
  # Splitting blocks and the DFG pass both move work out from under the valid bits that guard it.
  # Unless it is flattened, the backdoor's public task keeps sim_top a class of its own.
  add_custom_command(
    OUTPUT ${folder}/hot.cpp ${folder}/cold.cpp
    COMMAND ${CMAKE_COMMAND} -E rm -rf ${folder}/generated
    COMMAND ${CMAKE_COMMAND} -E env VERILATOR_ROOT=${VERILATOR_ROOT} ${VERILATOR_BIN}
            --cc --prefix V${id} --Mdir ${folder}/generated --top-module sim_top
            -O3 --x-assign fast --x-initial fast --no-assert --unroll-count 256 --output-split 0
            -fno-split -fno-dfg --flatten -Wno-fatal -Wno-lint -Werror-USERERROR
            ${shape} ${flags_${flavour}} ${TEASIM_VERILATOR_FLAGS}
            sim/core/models/model.vlt ${preset_file} -f rtl/core.f -f rtl/probe/probe.f
            ${sources_${flavour}}
    COMMAND ${streamline} ${folder}/generated ${whole}
    COMMAND ${CMAKE_COMMAND} -DFOLDER=${folder} -P sim/core/models/gather.cmake
    DEPENDS ${rtl_sources} ${streamline_sources} model.vlt gather.cmake
    WORKING_DIRECTORY ${PROJECT_SOURCE_DIR}
    COMMENT "Verilating the ${name} core"
    VERBATIM)
  add_custom_target(${id}_sources DEPENDS ${folder}/hot.cpp ${folder}/cold.cpp)
  add_dependencies(verilate ${id}_sources)
  file(GENERATE OUTPUT ${folder}/model_names.hpp CONTENT
"#include \"generated/V${id}.h\"
#include \"generated/V${id}___024root.h\"
#include \"generated/V${id}_preset_pkg.h\"
using Top = V${id};
using Preset = V${id}_preset_pkg;
")

  set(optimization -O2)
  if(TEASIM_MODEL_OPTIMIZATION)
    set(optimization ${TEASIM_MODEL_OPTIMIZATION})
  elseif(flavour)
    set(optimization -O1)
  endif()
  teasim_model_objects(${id}_hot ${folder}/hot.cpp)
  teasim_model_objects(${id}_cold ${folder}/cold.cpp)
  teasim_model_objects(${id}_shim ../model.cpp)
  foreach(part IN ITEMS hot cold shim)
    add_dependencies(${id}_${part} ${id}_sources)
    target_sources(teasim_models PRIVATE $<TARGET_OBJECTS:${id}_${part}>)
  endforeach()
  # GCC 12's vectorizer can turn a sum of comparisons into its negation.
  target_compile_options(${id}_hot PRIVATE ${optimization} -fno-tree-slp-vectorize)
  target_compile_options(${id}_cold PRIVATE -O0)

  teasim_warnings(${id}_shim)
  target_include_directories(${id}_shim SYSTEM PRIVATE ${folder})
  target_compile_definitions(${id}_shim PRIVATE
    MODEL_SYMBOL=${id} MODEL_NAME="${name}" MODEL_PRESET="${preset}"
    MODEL_ASSERTIONS=$<STREQUAL:${flavour},assert> MODEL_WAVES=$<STREQUAL:${flavour},trace>
    MODEL_TEA=$<NOT:$<STREQUAL:${flavour},notea>>)
  if(TEASIM_COVERAGE AND flavour STREQUAL "assert")
    target_compile_definitions(${id}_shim PRIVATE MODEL_COVERAGE="${PROJECT_BINARY_DIR}/rtl-counts")
  endif()
endfunction()
