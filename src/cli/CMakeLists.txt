add_library(kmeans_cli STATIC
  console.cpp
  options.cpp
)
target_link_libraries(kmeans_cli
  PUBLIC kmeans_cluster kmeans_io kmeans_job
  PRIVATE Boost::program_options fmt::fmt)

# From the user's files to each rank's rows.
target_sources(kmeans_cli PRIVATE
  dry_run.cpp input.cpp input_memory.cpp input_notes.cpp input_options.cpp open_input.cpp
  row_stream.cpp)

# The commands, and what they share.
target_sources(kmeans_cli PRIVATE
  compare.cpp fit.cpp generate.cpp predict.cpp sweep.cpp
  checkpointer.cpp clustering_options.cpp generated.cpp monitor.cpp profiler.cpp results.cpp
  row_sample.cpp run_facts.cpp signals.cpp summary_json.cpp summary_text.cpp text.cpp trials.cpp
  verify.cpp)
target_link_libraries(kmeans_cli PRIVATE nlohmann_json::nlohmann_json)
set_source_files_properties(main.cpp summary_json.cpp PROPERTIES
  COMPILE_DEFINITIONS KMEANS_VERSION="${PROJECT_VERSION}")

if(KMEANS_WITH_IMAGES)
  target_sources(kmeans_cli PRIVATE quantize.cpp)
  target_link_libraries(kmeans_cli PRIVATE kmeans_codecs)
  set_property(SOURCE main.cpp APPEND PROPERTY COMPILE_DEFINITIONS KMEANS_WITH_IMAGES)
endif()

add_executable(kmeans_mpi main.cpp)
target_link_libraries(kmeans_mpi PRIVATE kmeans_cli fmt::fmt)
set_target_properties(kmeans_mpi PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
