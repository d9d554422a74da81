# The host's Highway serves, as headers only. Its include folder also holds the host's C library,
# so the compiler is shown a folder with nothing but a link to it.
find_path(HIGHWAY_INCLUDE_DIR hwy/highway.h PATHS /usr/include /usr/local/include
  /opt/homebrew/include NO_CMAKE_FIND_ROOT_PATH REQUIRED)
file(MAKE_DIRECTORY ${PROJECT_BINARY_DIR}/include)
file(CREATE_LINK ${HIGHWAY_INCLUDE_DIR}/hwy ${PROJECT_BINARY_DIR}/include/hwy SYMBOLIC)
add_library(hwy::hwy INTERFACE IMPORTED)
target_include_directories(hwy::hwy INTERFACE ${PROJECT_BINARY_DIR}/include)
target_compile_definitions(hwy::hwy INTERFACE HWY_COMPILE_ONLY_STATIC)
