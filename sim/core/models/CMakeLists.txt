set(TEASIM_MODELS all CACHE STRING
    "Cores to build: a list of \"all\" or PRESET, the latter perhaps +assert, +trace or +notea")
set(TEASIM_TRAINED_MODELS default CACHE STRING
    "Those of them to compile twice, the second time guided by a profile of the workloads")
set(TEASIM_VERILATOR_FLAGS "" CACHE STRING "More arguments for Verilator")
set(TEASIM_MODEL_OPTIMIZATION "" CACHE STRING "C++ options for every model, in place of its own")

set(models ${TEASIM_MODELS})
if("all" IN_LIST models)
  list(REMOVE_ITEM models all)
  file(GLOB presets RELATIVE ${PROJECT_SOURCE_DIR}/rtl/pkg/presets CONFIGURE_DEPENDS
       ${PROJECT_SOURCE_DIR}/rtl/pkg/presets/*)
  list(APPEND models ${presets} default+trace)
  if(TEASIM_TESTS)
    list(APPEND models tiny+assert default+assert paper+assert default+notea)
  endif()
  list(REMOVE_DUPLICATES models)
endif()

# The name of a model's struct core_model, and the stem of its targets.
function(teasim_model_id name variable)
  string(MAKE_C_IDENTIFIER model_${name} id)
  set(${variable} ${id} PARENT_SCOPE)
endfunction()

# teasim_model_library(TARGET MODEL...): a library that lists those models. The caller adds them.
function(teasim_model_library target)
  set(registry "")
  foreach(model IN LISTS ARGN)
    teasim_model_id(${model} id)
    string(APPEND registry "MODEL(${id})\n")
  endforeach()
  file(GENERATE OUTPUT ${target}/models.def CONTENT "${registry}")
  add_library(${target} STATIC registry.c)
  target_include_directories(${target} PRIVATE ${CMAKE_CURRENT_BINARY_DIR}/${target})
  target_link_libraries(${target} PUBLIC teasim_core)
  teasim_warnings(${target})
endfunction()

teasim_model_library(teasim_models ${models})

# Only generates the models' C++, which is all that a linter needs.
add_custom_target(verilate)

if(models)
  include(Verilate.cmake)
  include(Train.cmake)
endif()
foreach(model IN LISTS models)
  teasim_add_model(${model})
  if(model IN_LIST TEASIM_TRAINED_MODELS AND can_train)
    teasim_train_model(${model})
  endif()
endforeach()
