#pragma once

#include <cstddef>
#include <cstdint>
#include <vector>

#include "image/histogram.hpp"
#include "kmeans/kmeans.hpp"

namespace kmeans {

/// Visible colours that stand in for those of a histogram.
struct Palette {
  std::vector<Rgba> entries;
  /// The nearest entry to each colour of the histogram.
  std::vector<Label> labels;
  /// The mean distance from a visible pixel to its entry, in CIELAB units.
  double mean_error = 0;
};

/// At most `size` entries, by k-means. If the histogram has no more, they are its own colours.
Palette choose_palette(const Histogram& histogram, std::size_t size, std::uint64_t seed);

}  // namespace kmeans
