#pragma once

#include <cstddef>
#include <cstdint>
#include <vector>

#include "image/image.hpp"
#include "kmeans/options.hpp"

namespace kmeans {

struct QuantizeOptions {
  /// The most entries that the palette may have. Full transparency takes one of them.
  std::size_t colours = 0;
  bool dither = false;
  std::uint64_t seed = FitOptions().seed;
};

struct Quantized {
  /// Every entry of the palette is used, and the commonest comes first.
  IndexedImage image;
  /// Pixels of each entry.
  std::vector<std::size_t> counts;
  /// In the original, where all fully transparent pixels count as one colour.
  std::size_t original_colours = 0;
  /// The mean distance from a visible pixel to its entry, in CIELAB units.
  double mean_error = 0;
};

/// Fully transparent pixels stay so and lend no colour; the others stay visible. An image that has
/// few enough colours keeps them.
Quantized quantize(const Image& image, const QuantizeOptions& options);

}  // namespace kmeans
