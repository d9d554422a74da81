add_library(kmeans_io STATIC
  output_file.cpp
)
target_link_libraries(kmeans_io PUBLIC kmeans_core PRIVATE fmt::fmt)
