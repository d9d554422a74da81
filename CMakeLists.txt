cmake_minimum_required(VERSION 3.22)
project(kmeans VERSION 0.1.0 DESCRIPTION "Exact, fast, distributed k-means" LANGUAGES C CXX)

option(KMEANS_WITH_MPI "Run on several processes (Boost.MPI)" ON)
option(KMEANS_WITH_HDF5 "Read HDF5 files" ON)
option(KMEANS_WITH_IMAGES "Quantise images (libpng, libjpeg-turbo)" ON)
option(KMEANS_BUILD_PROGRAM "Build kmeans_mpi as well as the library" ON)
option(KMEANS_BUILD_TESTS "Build the tests" ON)
option(KMEANS_BUILD_FUZZERS "Build the readers' libFuzzer targets (Clang)" OFF)

if(NOT CMAKE_BUILD_TYPE AND NOT CMAKE_CONFIGURATION_TYPES)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "Build type" FORCE)
endif()
set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_SCAN_FOR_MODULES OFF)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
set(CMAKE_POSITION_INDEPENDENT_CODE ON)

# A fused multiply-add rounds once where the canonical distance rounds twice.
add_compile_options(-ffp-contract=off -fno-math-errno -Wall -Wextra -Wshadow)

include(scripts/packaging/python.cmake)
if(EMSCRIPTEN)
  include(src/web/emscripten.cmake)
endif()

if(KMEANS_BUILD_FUZZERS)
  add_compile_options(-fsanitize=address,undefined,fuzzer-no-link -fno-sanitize-recover=all
    -D_GLIBCXX_ASSERTIONS)
  add_link_options(-fsanitize=address,undefined)
endif()

add_subdirectory(src/core)
add_subdirectory(src/kernels)
add_subdirectory(src/cluster)
add_subdirectory(src/image)

if(EMSCRIPTEN)
  add_subdirectory(src/web)
endif()

if(KMEANS_BUILD_PROGRAM)
  find_package(Boost 1.74 CONFIG REQUIRED COMPONENTS program_options serialization)
  find_package(fmt REQUIRED)
  find_package(nlohmann_json REQUIRED)
  add_subdirectory(src/parallel)
  add_subdirectory(src/io)
  add_subdirectory(src/cli)
endif()

if(NOT EMSCRIPTEN)
  add_subdirectory(scripts/packaging)
endif()

if(KMEANS_BUILD_TESTS)
  enable_testing()
  add_subdirectory(tests)
endif()

if(KMEANS_BUILD_FUZZERS)
  add_subdirectory(tests/fuzz)
endif()
