kmeans_add_test(image_test SOURCES colour_space_test.cpp quantize_test.cpp LIBRARIES kmeans_image)
if(TARGET kmeans_codecs)
  kmeans_add_test(profile_test SOURCES profile_test.cpp LIBRARIES kmeans_codecs)
endif()
