cmake_minimum_required(VERSION 3.22)
project(example LANGUAGES CXX)

find_package(kmeans REQUIRED COMPONENTS mpi)
add_executable(example example.cpp)
target_link_libraries(example PRIVATE kmeans::mpi)
