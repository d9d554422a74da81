add_library(kmeans_core STATIC collectives.cpp fixed_point.cpp platform.cpp random.cpp threads.cpp)
target_compile_features(kmeans_core PUBLIC cxx_std_20)
target_include_directories(kmeans_core PUBLIC
  $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include>
  $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/src>)

if(NOT EMSCRIPTEN)
  find_package(OpenMP REQUIRED COMPONENTS CXX)
  target_link_libraries(kmeans_core PRIVATE OpenMP::OpenMP_CXX)
endif()
