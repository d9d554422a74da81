# What every target of a WebAssembly build needs. The top CMakeLists.txt includes this first.
set(KMEANS_BUILD_PROGRAM OFF)
set(KMEANS_BUILD_TESTS OFF)
set(CMAKE_POSITION_INDEPENDENT_CODE OFF)

add_compile_options(-msimd128 -fwasm-exceptions)
add_link_options(-msimd128 -fwasm-exceptions)

set(hwy_DIR ${CMAKE_CURRENT_LIST_DIR})
