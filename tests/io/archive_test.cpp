#include "io/archive.hpp"

#include <gmock/gmock.h>

#include "io/model_file.hpp"

namespace kmeans {
namespace {

using testing::HasSubstr;
using testing::ThrowsMessage;

SavedModel example() {
  SavedModel saved{{Matrix(0, 2), Metric::euclidean, {0.5, 2}, {-1, 1e-300}},
                   {{"length", "gr\xf6\xdf"}, 5},
                   Missing::mean,
                   {"-200"}};
  saved.model.centroids.values = {0.1, 2, 3, 4e99};
  return saved;
}

TEST(ModelFile, KeepsEveryBit) {
  const SavedModel read = decode_model(encode_model(example()), "m");
  EXPECT_EQ(read.model, example().model);
  EXPECT_EQ(read.columns.names, example().columns.names);
  EXPECT_EQ(read.columns.input_width, 5U);
  EXPECT_EQ(read.missing, Missing::mean);
  EXPECT_EQ(read.missing_values, example().missing_values);
}

TEST(ModelFile, AnyDamageIsNoticed) {
  const std::string sound = encode_model(example());
  for (std::size_t i = 0; i < sound.size(); ++i) {
    std::string flipped = sound;
    flipped[i] ^= 0x10;
    for (const std::string& damaged : {flipped, sound.substr(0, i)}) {
      EXPECT_THAT([&] { decode_model(damaged, "m"); }, ThrowsMessage<Error>(HasSubstr("damaged")));
    }
  }
}

TEST(ModelFile, PartsThatDisagreeAreRefused) {
  SavedModel saved = example();
  saved.model.scales.pop_back();
  EXPECT_THROW(decode_model(encode_model(saved), "m"), Error);
}

TEST(ModelFile, ALengthBeyondTheFileAllocatesNothing) {
  Archive archive({"model", 1, ""});
  std::uint64_t huge = std::uint64_t{1} << 50;
  archive(huge, huge);
  EXPECT_THROW(decode_model(std::move(archive).seal(), "m"), Error);
}

TEST(ModelFile, AnotherVersionIsNamedAsSuch) {
  EXPECT_THAT([] { decode_model(Archive({"model", 2, ""}).seal(), "m"); },
              ThrowsMessage<Error>(HasSubstr("another version")));
}

}  // namespace
}  // namespace kmeans
