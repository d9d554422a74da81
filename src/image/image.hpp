#pragma once

#include <cstddef>
#include <cstdint>
#include <vector>

#include "core/buffer.hpp"

namespace kmeans {

inline constexpr std::size_t max_image_pixels = std::size_t{1} << 28;
inline constexpr std::size_t max_image_side = 1'000'000;
inline constexpr std::size_t max_colours = std::size_t{1} << 16;

/// Alpha is not premultiplied.
struct Rgba {
  std::uint8_t red, green, blue, alpha;

  bool visible() const { return alpha != 0; }
  bool opaque() const { return alpha == 255; }
  bool operator==(const Rgba&) const = default;
};

struct Image {
  std::size_t width = 0;
  std::size_t height = 0;
  /// Row after row, from the top left.
  Buffer<Rgba> pixels;

  Image() = default;
  /// The pixels are uninitialised. Throws `Error` for a size past the limits.
  Image(std::size_t columns, std::size_t rows);

  Rgba* row(std::size_t y) { return pixels.data() + y * width; }
};

using PaletteIndex = std::uint16_t;

struct IndexedImage {
  std::size_t width = 0;
  std::size_t height = 0;
  std::vector<Rgba> palette;
  /// One a pixel.
  Buffer<PaletteIndex> indices;
};

}  // namespace kmeans
