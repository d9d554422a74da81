#include "image/colour_space.hpp"

#include <gmock/gmock.h>

#include "core/bits.hpp"
#include "core/random.hpp"

namespace kmeans {
namespace {

using testing::FloatNear;
using testing::Pointwise;

TEST(ColourSpace, OpaqueColoursAreCielab) {
  const auto expect_lab = [](Rgba colour, float l, float a, float b) {
    EXPECT_THAT(to_point(colour), Pointwise(FloatNear(0.01F), ColourPoint{l - 50, a, b, 50}));
  };
  expect_lab({0, 0, 0, 255}, 0, 0, 0);
  expect_lab({5, 5, 5, 255}, 1.371F, 0, 0);
  expect_lab({128, 128, 128, 255}, 53.585F, 0, 0);
  expect_lab({255, 255, 255, 255}, 100, 0, 0);
  expect_lab({255, 0, 0, 255}, 53.241F, 80.092F, 67.203F);
  expect_lab({0, 255, 0, 255}, 87.735F, -86.183F, 83.179F);
  expect_lab({0, 0, 255, 255}, 32.297F, 79.188F, -107.860F);
}

TEST(ColourSpace, FaintColoursDifferLittle) {
  const auto contrast = [](std::uint8_t alpha) {
    return squared_distance(to_point({255, 0, 0, alpha}), to_point({0, 0, 255, alpha}));
  };
  EXPECT_NEAR(contrast(51), contrast(255) / 25, 0.01);
}

TEST(ColourSpace, EveryVisibleColourComesBack) {
  const Random random(1, Purpose::seeding);
  for (std::uint64_t i = 0; i < 20'000; ++i) {
    auto colour = bit_cast<Rgba>(static_cast<std::uint32_t>(random.bits(i)));
    if (!colour.visible() || i % 2 == 0) colour.alpha = 255;
    ASSERT_EQ(to_colour(to_point(colour)), colour);
  }
}

TEST(ColourSpace, PointsOutsideTheGamutAreClipped) {
  EXPECT_EQ(to_colour({60, 0, 0, 50}), (Rgba{255, 255, 255, 255}));
  EXPECT_EQ(to_colour({-60, 0, 0, 50}), (Rgba{0, 0, 0, 255}));
}

}  // namespace
}  // namespace kmeans
