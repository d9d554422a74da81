find_package(ZLIB REQUIRED)

add_library(kmeans_io STATIC
  output_file.cpp
)
target_link_libraries(kmeans_io PUBLIC kmeans_core PRIVATE fmt::fmt)

# Results, models and checkpoints.
target_sources(kmeans_io PRIVATE
  archive.cpp checkpoint_file.cpp matrix_writer.cpp model_file.cpp result_folder.cpp)
target_link_libraries(kmeans_io PRIVATE nlohmann_json::nlohmann_json ZLIB::ZLIB)
