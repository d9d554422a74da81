#pragma once

#include <cstdint>
#include <vector>

#include "image/image.hpp"

namespace kmeans {

/// The distinct visible colours of an image, in order of appearance.
struct Histogram {
  std::vector<Rgba> colours;
  /// Pixels of each colour.
  std::vector<double> counts;
  /// Of each pixel: 0 if it is fully transparent, else 1 + its colour's place in `colours`.
  Buffer<std::uint32_t> numbers;
  bool has_transparent = false;
};

Histogram histogram_of(const Image& image);

}  // namespace kmeans
