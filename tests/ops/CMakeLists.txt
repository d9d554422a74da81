function(kmeans_add_ops_test name)
  add_test(NAME ops_${name} COMMAND ${Python3_EXECUTABLE} -B -m pytest
    ${CMAKE_CURRENT_SOURCE_DIR}/test_${name}.py)
  set_tests_properties(ops_${name} PROPERTIES TIMEOUT 600 LABELS "ops;${ARGN}" ENVIRONMENT
    "KMEANS_BUILD_DIR=${PROJECT_BINARY_DIR}")
endfunction()

foreach(name IN ITEMS crashes install plot readme scaling setup)
  kmeans_add_ops_test(${name})
endforeach()
if(KMEANS_WITH_MPI)
  kmeans_add_ops_test(hosts root)
  kmeans_add_ops_test(slurm root)
endif()

add_executable(cost_probe cost_probe.cpp)
target_link_libraries(cost_probe PRIVATE kmeans_cluster)
