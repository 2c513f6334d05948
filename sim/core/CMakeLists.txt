set(TEASIM_MODELS all CACHE STRING
    "Cores to build: a list of \"all\" or PRESET, the latter with +assert, +trace or +notea if wanted")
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

teasim_library(core USES teasim_base)
target_include_directories(teasim_core PRIVATE ${CMAKE_CURRENT_BINARY_DIR})

# Only generates the models' C++, which is all that a linter needs.
add_custom_target(verilate)

if(models)
  include(Models.cmake)
endif()
set(registry "")
foreach(model IN LISTS models)
  teasim_add_model(${model} symbol)
  string(APPEND registry "MODEL(${symbol})\n")
endforeach()
file(GENERATE OUTPUT models.def CONTENT "${registry}")
