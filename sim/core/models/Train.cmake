# Profile-guided optimization of a model. It is first compiled with branch counters, into a teasim
# of its own that runs a slice of each workload. GCC then lays the real one out by those counts.
if(CMAKE_CXX_COMPILER_ID STREQUAL "GNU" AND CMAKE_CXX_COMPILER_VERSION VERSION_GREATER_EQUAL 11
   AND NOT (CMAKE_CROSSCOMPILING OR TEASIM_MODEL_OPTIMIZATION OR TEASIM_COVERAGE OR TEASIM_SANITIZE))
  set(can_train TRUE)
endif()

set(training_workloads bfs bigcode cipher eventq fft hashjoin interpreter kayles lbm lz matmul md
                       sparse)

# These passes run after the counters are placed, and would only slow the first compilation down.
set(late_passes_off -fno-tree-pre -fno-tree-vectorize -fno-tree-dominator-opts -fno-tree-sink
                    -fno-code-hoisting -fno-tree-tail-merge -fno-crossjumping -fno-gcse -fno-dse
                    -fno-schedule-insns2 -fno-expensive-optimizations)

function(teasim_train_model name)
  teasim_model_id(${name} id)
  set(folder ${CMAKE_CURRENT_BINARY_DIR}/${id})
  set(counts ${folder}/counts.gcda)
  set(same_counts "SHELL:-dumpbase \"${folder}/counts\"")

  teasim_model_objects(${id}_counting ${folder}/hot.cpp)
  add_dependencies(${id}_counting ${id}_sources)
  get_target_property(options ${id}_hot COMPILE_OPTIONS)
  set_target_properties(${id}_counting PROPERTIES COMPILE_OPTIONS "${options}")
  target_compile_options(${id}_counting PRIVATE -fprofile-arcs ${same_counts} ${late_passes_off})

  teasim_model_library(${id}_trainee ${name})
  foreach(part IN ITEMS counting cold shim)
    target_sources(${id}_trainee PRIVATE $<TARGET_OBJECTS:${id}_${part}>)
  endforeach()
  add_executable(${id}_trainer)
  target_link_libraries(${id}_trainer PRIVATE ${id}_trainee teasim_cli -fprofile-arcs)

  set(runs "")
  foreach(workload IN LISTS training_workloads)
    list(APPEND runs COMMAND ${id}_trainer run -q --core ${name} --skip 4000000 --max-cycles 80000
                     -o ${folder}/training.tea ${PROJECT_BINARY_DIR}/workloads/${workload})
  endforeach()
  # Only a change to the model itself calls for new counts.
  add_custom_command(OUTPUT ${counts} COMMAND ${CMAKE_COMMAND} -E rm -f ${counts} ${runs}
                     DEPENDS $<TARGET_OBJECTS:${id}_counting>
                     COMMENT "Training the ${name} core on the workloads" VERBATIM)
  add_custom_target(${id}_counts DEPENDS ${counts})
  add_dependencies(${id}_counts workloads)

  add_dependencies(${id}_hot ${id}_counts)
  target_compile_options(${id}_hot PRIVATE -fbranch-probabilities ${same_counts}
                         -Werror=missing-profile)
  # A compiler cache may respell the paths by which GCC matches the counts to the code.
  set_target_properties(${id}_counting ${id}_hot PROPERTIES CXX_COMPILER_LAUNCHER "")
endfunction()
