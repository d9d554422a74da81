add_library(kmeans_parallel STATIC job.cpp)
target_link_libraries(kmeans_parallel PUBLIC kmeans_core Boost::serialization)
