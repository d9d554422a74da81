#include <cstdint>

#include "io/reading.hpp"

namespace kmeans {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;

template <class T>
std::string bytes_of(std::vector<T> values) {
  return {reinterpret_cast<const char*>(values.data()), values.size() * sizeof(T)};
}

std::string npy(const std::string& type, const std::string& shape, const std::string& data) {
  const std::string header =
      "{'descr': " + type + ", 'fortran_order': False, 'shape': " + shape + ", }\n";
  return std::string("\x93NUMPY\x01\0", 8) +
         bytes_of<std::uint16_t>({std::uint16_t(header.size())}) + header + data;
}

TEST(Npy, ReadsWhatOlderWritersWrote) {
  EXPECT_THAT(Reading(npy("\"<i2\"", "(2L, 1L)", bytes_of<std::int16_t>({-3, 4}))).values,
              ElementsAre(-3, 4));
}

TEST(Npy, RefusesAHeaderThatDoesNotMatchTheFile) {
  const std::string four = bytes_of<double>({1, 2, 3, 4});
  const std::pair<std::string, const char*> files[] = {
      {npy("'<f8'", "(3, 2)", four), "truncated"},
      {npy("'<f8'", "(4611686018427387904, 4)", four), "truncated"},
      {npy("'<f8'", "(1, 2)", four), "16 bytes after"},
      {npy("'<f8'", "(-2, 2)", four), "damaged"},
      {npy("'<f8'", "(2, 2)", four).substr(0, 30), "damaged"},
      {npy("'<f8'", "(0, 2)", ""), "no rows"},
      {npy("'<f8'", "(2, 0)", ""), "no values"},
      {npy("'|u1'", "(1, 1048577)", std::string(1048577, '\0')), "transposed"},
      {npy("'|O'", "(2, 2)", four), "Python objects"},
      {npy("[('a', '<f8')]", "(4,)", four), "structured"},
      {"1,2\n", "does not begin as a .npy file"},
  };
  for (const auto& [bytes, cause] : files)
    EXPECT_THAT(Reading(bytes, {}, ".npy").error, HasSubstr(cause));
}

TEST(Vectors, RefuseLengthsThatDoNotMatchTheFile) {
  const auto error = [](std::vector<std::int32_t> words, const char* extension) {
    return Reading(bytes_of(std::move(words)), {}, extension).error;
  };
  EXPECT_THAT(error({2, 0, 0, 2, 0}, ".fvecs"), HasSubstr("truncated"));
  EXPECT_THAT(error({2, 0, 0, 1, 0, 0}, ".fvecs"), HasSubstr("row 2 has 1 values"));
  EXPECT_THAT(error({-1, 0}, ".bvecs"), HasSubstr("truncated"));
  EXPECT_THAT(error({1'000'000'000, 128, 0}, ".fbin"), HasSubstr("promises 1000000000 x 128"));
  EXPECT_THAT(error({}, ".fbin"), HasSubstr("ends too early"));
}

}  // namespace
}  // namespace kmeans
