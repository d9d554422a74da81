# The build under ASan and UBSan. Only the engine is optimised: the rest compiles much faster
# without, and spends little time running.
set(engine kmeans_core kmeans_kernels kmeans_cluster kmeans_image)
add_compile_options(-fsanitize=address,undefined -fno-sanitize-recover=all -gline-tables-only
  -fsanitize-ignorelist=${CMAKE_CURRENT_LIST_DIR}/sanitizer-ignores.txt
  "$<$<IN_LIST:$<TARGET_PROPERTY:NAME>,${engine}>:-O1>")
# Its one instruction set is then AVX2, since a single lane is too slow under the sanitizers.
if(CMAKE_SYSTEM_PROCESSOR STREQUAL x86_64)
  add_compile_options(
    "$<$<STREQUAL:$<TARGET_PROPERTY:NAME>,kmeans_kernels>:-march=x86-64-v3;-maes;-mpclmul>")
endif()
add_link_options(-fsanitize=address,undefined)
