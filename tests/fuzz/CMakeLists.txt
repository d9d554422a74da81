# libFuzzer targets, one a reader; docs/formats.md says how to run them.
function(kmeans_add_fuzzer name)
  add_executable(fuzz_${name} ${name}.cpp read_all.cpp)
  target_link_libraries(fuzz_${name} PRIVATE kmeans_io ${ARGN})
  target_link_options(fuzz_${name} PRIVATE -fsanitize=fuzzer)
endfunction()

kmeans_add_fuzzer(table)
kmeans_add_fuzzer(npy)
kmeans_add_fuzzer(vectors)
if(KMEANS_WITH_HDF5)
  find_package(HDF5 REQUIRED COMPONENTS C)
  kmeans_add_fuzzer(hdf5 HDF5::HDF5)
endif()
