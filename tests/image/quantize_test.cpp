#include "image/quantize.hpp"

#include <gmock/gmock.h>

#include <algorithm>
#include <cmath>
#include <numeric>

#include "core/bits.hpp"
#include "core/random.hpp"
#include "image/colour_space.hpp"
#include "kmeans/error.hpp"

namespace kmeans {
namespace {

using testing::ElementsAre;
using testing::UnorderedElementsAre;

constexpr Rgba red{255, 0, 0, 255};
constexpr Rgba blue{0, 0, 255, 255};
constexpr Rgba clear{0, 0, 0, 0};

template <class Paint>
Image painted(std::size_t width, std::size_t height, Paint paint) {
  Image image(width, height);
  for (std::size_t i = 0; i < image.pixels.size(); ++i) image.pixels[i] = paint(i);
  return image;
}

Image row_of(const std::vector<Rgba>& pixels) {
  return painted(pixels.size(), 1, [&](std::size_t i) { return pixels[i]; });
}

/// Of random size and colours. For odd seeds a third is clear and a third translucent.
Image noise(std::uint64_t seed) {
  const Random random(seed, Purpose::seeding);
  return painted(1 + random.bits(0) % 40, 1 + random.bits(1) % 40, [&](std::size_t i) {
    auto pixel = bit_cast<Rgba>(static_cast<std::uint32_t>(random.bits(i + 2)));
    if (i % 3 == 1) pixel.alpha = 0;
    if (i % 3 == 0 || seed % 2 == 0) pixel.alpha = 255;
    return pixel;
  });
}

Rgba shown(const Quantized& result, std::size_t pixel) {
  return result.image.palette.at(result.image.indices[pixel]);
}

float distance(Rgba a, Rgba b) { return std::sqrt(squared_distance(to_point(a), to_point(b))); }

TEST(Quantize, TransparentPixelsShareOneEntryAndLendNoColour) {
  const Quantized result = quantize(row_of({red, blue, {0, 255, 0, 0}, {0, 128, 0, 0}}), {3});
  EXPECT_THAT(result.image.palette, ElementsAre(clear, red, blue));
  EXPECT_THAT(result.image.indices, ElementsAre(1, 2, 0, 0));
}

TEST(Quantize, OneColourCannotServeVisibleAndTransparentPixels) {
  EXPECT_THROW(quantize(row_of({red, clear}), {1}), Error);
  EXPECT_THAT(quantize(row_of({clear, clear}), {1, true}).image.palette, ElementsAre(clear));
}

TEST(Quantize, ColoursWeighByTheirPixels) {
  // Lightness 0 three times and 100 once average to 25.
  const Rgba black{0, 0, 0, 255};
  const Quantized result = quantize(row_of({black, black, black, {255, 255, 255, 255}}), {1});
  EXPECT_THAT(result.image.palette, ElementsAre(Rgba{59, 59, 59, 255}));
}

TEST(Quantize, ASoftEdgeLeavesItsShapeOpaque) {
  const Image image = row_of({red, red, red, {255, 0, 0, 200}, blue});
  EXPECT_THAT(quantize(image, {2}).image.palette, UnorderedElementsAre(red, blue));
}

TEST(Quantize, AnImageOfFewColoursIsUnchanged) {
  // Enough distinct colours to fill the largest palette and to make the histogram grow.
  const Image image = painted(256, 300, [](std::size_t i) {
    return Rgba{std::uint8_t(i), std::uint8_t(i >> 8), 7, std::uint8_t(i | 1)};
  });
  for (const bool dither : {false, true}) {
    const Quantized result = quantize(image, {max_colours, dither});
    EXPECT_EQ(result.original_colours, max_colours);
    EXPECT_EQ(result.mean_error, 0);
    for (std::size_t i = 0; i < image.pixels.size(); ++i) {
      ASSERT_EQ(shown(result, i), image.pixels[i]);
    }
  }
}

TEST(Quantize, MoreColoursGiveLessErrorHoweverTheyAreSeeded) {
  const auto cube = [](std::size_t colours) {
    return painted(colours, 1, [](std::size_t i) {
      return Rgba{std::uint8_t(i << 3), std::uint8_t(i >> 5 << 3), std::uint8_t(i >> 10 << 3), 255};
    });
  };
  const Image image = cube(20'000);
  EXPECT_LT(quantize(image, {600}).mean_error, quantize(image, {60}).mean_error / 2);
  EXPECT_EQ(quantize(cube(601), {600}).counts.size(), 600U);
}

TEST(Quantize, TheSummaryDescribesThePixels) {
  for (std::uint64_t seed = 0; seed < 20; ++seed) {
    const Image image = noise(seed);
    const Quantized result = quantize(image, {2 + seed, seed % 4 >= 2});
    std::vector<std::size_t> counts(result.counts.size());
    std::vector<double> errors;
    for (std::size_t i = 0; i < image.pixels.size(); ++i) {
      ++counts.at(result.image.indices[i]);
      ASSERT_EQ(shown(result, i).visible(), image.pixels[i].visible());
      if (image.pixels[i].visible()) errors.push_back(distance(image.pixels[i], shown(result, i)));
    }
    EXPECT_LE(counts.size(), 2 + seed);
    EXPECT_EQ(result.counts, counts);
    EXPECT_TRUE(std::is_sorted(counts.rbegin(), counts.rend()));
    EXPECT_GT(counts.back(), 0U);
    EXPECT_NEAR(result.mean_error, std::reduce(errors.begin(), errors.end()) / errors.size(), 1e-3);
  }
}

TEST(Quantize, EachPixelTakesTheNearestVisibleEntry) {
  for (std::uint64_t seed = 0; seed < 10; ++seed) {
    const Image image = noise(seed);
    const Quantized result = quantize(image, {2 + 3 * seed});
    for (std::size_t i = 0; i < image.pixels.size(); ++i) {
      for (const Rgba entry : result.image.palette) {
        const Rgba pixel = image.pixels[i];
        if (!pixel.visible() || !entry.visible()) continue;
        ASSERT_LE(distance(pixel, shown(result, i)), distance(pixel, entry) + 1e-3);
      }
    }
  }
}

TEST(Quantize, DitheringFollowsAGradientOnAverage) {
  const Image ramp = painted(256, 64, [](std::size_t i) {
    const auto level = static_cast<std::uint8_t>(i);
    return Rgba{level, level, level, 255};
  });
  // Over bands of 8 columns, away from the ends that lie outside the palette.
  const auto banding = [&](bool dither) {
    const Quantized result = quantize(ramp, {4, dither});
    std::vector<double> bias(32);
    for (std::size_t i = 0; i < ramp.pixels.size(); ++i) {
      bias[i % 256 / 8] += shown(result, i).red - ramp.pixels[i].red;
    }
    return std::inner_product(&bias[5], &bias[27], &bias[5], 0.0);
  };
  EXPECT_LT(banding(true), banding(false) / 25);
}

TEST(Image, SizesPastTheLimitsAreRefused) {
  EXPECT_THROW(Image(0, 1), Error);
  EXPECT_THROW(Image(max_image_side + 1, 1), Error);
  EXPECT_THROW(Image(1 << 14, (1 << 14) + 1), Error);
}

}  // namespace
}  // namespace kmeans
