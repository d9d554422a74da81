find_package(GTest REQUIRED)

# kmeans_add_test(NAME SOURCES ... LIBRARIES ...): one GoogleTest program, one CTest entry.
function(kmeans_add_test name)
  cmake_parse_arguments(ARG "" "" "SOURCES;LIBRARIES" ${ARGN})
  add_executable(${name} ${ARG_SOURCES})
  target_include_directories(${name} PRIVATE ${PROJECT_SOURCE_DIR}/tests)
  target_compile_definitions(${name} PRIVATE
    KMEANS_SHARED_DATA="${PROJECT_SOURCE_DIR}/../shared/data")
  target_compile_options(${name} PRIVATE $<$<NOT:$<CONFIG:Sanitize>>:-O1>)
  target_link_libraries(${name} PRIVATE ${ARG_LIBRARIES} GTest::gmock GTest::gtest_main)
  add_test(NAME ${name} COMMAND ${name})
  set_tests_properties(${name} PROPERTIES TIMEOUT 600)
endfunction()

kmeans_add_test(engine_test
  SOURCES
    cluster/fit_test.cpp
    cluster/identity_test.cpp
    cluster/search_test.cpp
    cluster/seeding_test.cpp
    core/fixed_point_test.cpp
    core/random_test.cpp
    core/rows_test.cpp
    core/threads_test.cpp
    kernels/bounds_test.cpp
    kernels/rows_test.cpp
    kernels/tile_test.cpp
  LIBRARIES kmeans_cluster)
# GoogleTest's headers take longer to compile than the tests.
set_target_properties(engine_test PROPERTIES UNITY_BUILD ON UNITY_BUILD_BATCH_SIZE 6)
# Its ranks are threads, more of them than there may be cores.
set_tests_properties(engine_test PROPERTIES ENVIRONMENT OMP_WAIT_POLICY=passive)

add_subdirectory(image)

if(KMEANS_BUILD_PROGRAM)
  kmeans_add_test(reader_test
    SOURCES io/array_test.cpp io/columns_test.cpp io/result_folder_test.cpp io/table_test.cpp
    LIBRARIES kmeans_io fmt::fmt)
  set_target_properties(reader_test PROPERTIES UNITY_BUILD ON)
  add_subdirectory(cli)
  add_subdirectory(ops)
endif()
