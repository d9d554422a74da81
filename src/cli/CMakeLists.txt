add_library(kmeans_cli STATIC
  console.cpp
  options.cpp
)
target_link_libraries(kmeans_cli
  PUBLIC kmeans_io kmeans_job
  PRIVATE Boost::program_options fmt::fmt)
