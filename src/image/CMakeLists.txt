# Pixels in, pixels out: the browser uses this part too.
add_library(kmeans_image STATIC
  colour_space.cpp dither.cpp histogram.cpp image.cpp palette.cpp quantize.cpp)
target_link_libraries(kmeans_image PUBLIC kmeans_cluster)

if(KMEANS_WITH_IMAGES AND KMEANS_BUILD_PROGRAM)
  find_package(PNG REQUIRED)
  find_package(JPEG REQUIRED)
  find_path(LCMS2_INCLUDE_DIR lcms2.h REQUIRED)
  find_library(LCMS2_LIBRARY lcms2 REQUIRED)

  add_library(kmeans_codecs STATIC codecs.cpp jpeg.cpp orientation.cpp png.cpp profile.cpp)
  target_include_directories(kmeans_codecs SYSTEM PUBLIC ${LCMS2_INCLUDE_DIR})
  target_link_libraries(kmeans_codecs PUBLIC kmeans_image PNG::PNG JPEG::JPEG ${LCMS2_LIBRARY})
endif()
