kmeans_add_test(cli_test
  SOURCES options_test.cpp ../io/archive_test.cpp ../cluster/blobs_test.cpp
          ../cluster/matching_test.cpp
  LIBRARIES kmeans_cli)

set(environment KMEANS_MPI=$<TARGET_FILE:kmeans_mpi> PYTHONDONTWRITEBYTECODE=1)
if(KMEANS_WITH_MPI)
  find_package(MPI REQUIRED COMPONENTS CXX)
  add_executable(kmeans_mpi_counting count_collectives.cpp $<TARGET_OBJECTS:kmeans_mpi>)
  target_link_libraries(kmeans_mpi_counting PRIVATE kmeans_cli kmeans_parallel)

  add_executable(job_test ../parallel/job_test.cpp)
  target_link_libraries(job_test PRIVATE kmeans_job kmeans_parallel kmeans_cluster GTest::gmock)
  list(APPEND environment KMEANS_MPIEXEC=${MPIEXEC_EXECUTABLE}
    KMEANS_MPI_COUNTING=$<TARGET_FILE:kmeans_mpi_counting> KMEANS_JOB_TEST=$<TARGET_FILE:job_test>)
else()
  list(APPEND environment KMEANS_MPIEXEC=)
endif()

file(GLOB scripts CONFIGURE_DEPENDS test_*.py)
if(NOT KMEANS_WITH_IMAGES)
  list(FILTER scripts EXCLUDE REGEX "test_(quantize|image_files)")
endif()
foreach(script IN LISTS scripts)
  get_filename_component(name ${script} NAME_WE)
  string(REPLACE test_ cli_ name ${name})
  add_test(NAME ${name} COMMAND ${Python3_EXECUTABLE} -m pytest -q -rs -p no:cacheprovider ${script})
  set_tests_properties(${name} PROPERTIES ENVIRONMENT "${environment}" TIMEOUT 900)
endforeach()
