// PNG and JPEG files.
#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <vector>

#include "image/image.hpp"

namespace kmeans {

using Bytes = std::vector<std::uint8_t>;
using BytesView = std::span<const std::uint8_t>;

/// How a file's values are to be shown. It passes from the input to the output.
struct Appearance {
  struct Chunk {
    std::string name;
    Bytes data;
  };
  /// An ICC profile for RGB values, or empty.
  Bytes profile;
  /// A PNG's other chunks on colour and resolution, as they were.
  std::vector<Chunk> chunks;
};

struct Picture {
  /// Upright, with 8 bits a channel.
  Image image;
  Appearance appearance;
  /// The file holds further frames, which were not read.
  bool animated = false;
};

/// Tells PNG from JPEG by content. Throws `Error` for anything else, or if the file is damaged.
Picture read_image(const std::string& path);

Picture decode_png(BytesView file);
Picture decode_jpeg(BytesView file);

/// An indexed PNG of the least bit depth, or a true-colour one for over 256 colours.
Bytes encode_png(const IndexedImage& image, const Appearance& appearance);

}  // namespace kmeans
