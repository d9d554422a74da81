#include "image/quantize.hpp"

#include <algorithm>
#include <numeric>
#include <string>

#include "image/dither.hpp"
#include "image/histogram.hpp"
#include "image/palette.hpp"
#include "kmeans/error.hpp"

namespace kmeans {
namespace {

Quantized with_nearest_entries(const Image& image, const QuantizeOptions& options) {
  const Histogram histogram = histogram_of(image);
  const std::size_t reserved = histogram.has_transparent ? 1 : 0;
  if (options.colours == reserved && !histogram.colours.empty()) {
    throw Error("the image's transparent pixels take the only colour; k must be at least 2");
  }
  Palette palette = choose_palette(histogram, options.colours - reserved, options.seed);

  std::vector<PaletteIndex> index_of_number{PaletteIndex(palette.entries.size())};
  index_of_number.insert(index_of_number.end(), palette.labels.begin(), palette.labels.end());
  if (histogram.has_transparent) palette.entries.push_back({0, 0, 0, 0});
  Buffer<PaletteIndex> indices(image.pixels.size());
  std::transform(histogram.numbers.begin(), histogram.numbers.end(), indices.begin(),
                 [&](std::uint32_t number) { return index_of_number[number]; });
  return {{image.width, image.height, std::move(palette.entries), std::move(indices)},
          {},
          histogram.colours.size() + reserved,
          palette.mean_error};
}

/// Puts the commonest entries first, drops the unused, and returns the pixels of each.
std::vector<std::size_t> sort_palette(IndexedImage& image) {
  std::vector<std::size_t> counts(image.palette.size());
  for (const PaletteIndex index : image.indices) ++counts[index];
  std::vector<PaletteIndex> order(counts.size());
  std::iota(order.begin(), order.end(), 0);
  std::stable_sort(order.begin(), order.end(),
                   [&](PaletteIndex a, PaletteIndex b) { return counts[a] > counts[b]; });

  std::vector<Rgba> sorted;
  std::vector<std::size_t> sorted_counts;
  std::vector<PaletteIndex> new_index(counts.size());
  for (const PaletteIndex old : order) {
    if (counts[old] == 0) break;
    new_index[old] = static_cast<PaletteIndex>(sorted.size());
    sorted.push_back(image.palette[old]);
    sorted_counts.push_back(counts[old]);
  }
  image.palette = std::move(sorted);
  for (PaletteIndex& index : image.indices) index = new_index[index];
  return sorted_counts;
}

}  // namespace

Quantized quantize(const Image& image, const QuantizeOptions& options) {
  if (options.colours < 1 || options.colours > max_colours) {
    throw Error("k must be from 1 to " + std::to_string(max_colours) + " colours, not " +
                std::to_string(options.colours));
  }
  Quantized result = with_nearest_entries(image, options);
  if (options.dither) result.mean_error = dither(image, result.image);
  result.counts = sort_palette(result.image);
  return result;
}

}  // namespace kmeans
