find_package(hwy CONFIG REQUIRED)

add_library(kmeans_kernels STATIC bounds.cpp codes.cpp rows.cpp slices.cpp targets.cpp tile.cpp)
target_link_libraries(kmeans_kernels PUBLIC kmeans_core PRIVATE hwy::hwy)
