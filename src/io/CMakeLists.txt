find_package(ZLIB REQUIRED)

add_library(kmeans_io STATIC
  output_file.cpp
)
target_link_libraries(kmeans_io PUBLIC kmeans_core PRIVATE fmt::fmt)

# Results, models and checkpoints.
target_sources(kmeans_io PRIVATE
  archive.cpp checkpoint_file.cpp matrix_writer.cpp model_file.cpp result_folder.cpp)
target_link_libraries(kmeans_io PRIVATE nlohmann_json::nlohmann_json ZLIB::ZLIB)

# Readers.
find_package(FastFloat CONFIG REQUIRED)
target_sources(kmeans_io PRIVATE
  amounts.cpp array_source.cpp cells.cpp column_selection.cpp data_set.cpp input_file.cpp
  input_files.cpp labelled_table.cpp matrix_reader.cpp npy_reader.cpp records.cpp reservoir.cpp
  row_screen.cpp row_source.cpp table_columns.cpp table_form.cpp table_header.cpp table_parser.cpp
  table_reader.cpp table_sample.cpp text_stream.cpp vector_reader.cpp weights_file.cpp)
target_link_libraries(kmeans_io PRIVATE FastFloat::fast_float)

if(KMEANS_WITH_HDF5)
  find_package(HDF5 REQUIRED COMPONENTS C)
  target_sources(kmeans_io PRIVATE hdf5_reader.cpp)
  target_link_libraries(kmeans_io PRIVATE HDF5::HDF5)
else()
  target_sources(kmeans_io PRIVATE no_hdf5.cpp)
endif()
