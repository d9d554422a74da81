#include "image/orientation.hpp"

#include "core/threads.hpp"

namespace kmeans {

int exif_orientation(BytesView exif) {
  const bool big_endian = !exif.empty() && exif[0] == 'M';
  // Past the end reads as zero.
  const auto number = [&](std::uint64_t offset, unsigned bytes) {
    std::uint64_t value = 0;
    for (unsigned i = 0; i < bytes && offset + bytes <= exif.size(); ++i) {
      value = value << 8 | exif[offset + (big_endian ? i : bytes - 1 - i)];
    }
    return value;
  };
  constexpr unsigned orientation_tag = 0x112;
  constexpr unsigned long_type = 4;
  const std::uint64_t directory = number(4, 4);
  for (std::uint64_t i = 0; i < number(directory, 2); ++i) {
    // An entry is a tag, a type, a count and a value, of 2, 2, 4 and 4 bytes.
    const std::uint64_t entry = directory + 2 + 12 * i;
    if (number(entry, 2) != orientation_tag) continue;
    const std::uint64_t value = number(entry + 8, number(entry + 2, 2) == long_type ? 4 : 2);
    if (value >= 1 && value <= 8) return static_cast<int>(value);
  }
  return 1;
}

Image upright(Image stored, int orientation) {
  if (orientation == 1) return stored;
  const bool transposed = orientation >= 5;
  const bool from_right = orientation % 4 >= 2;
  const bool from_bottom = orientation % 4 == 3 || orientation % 4 == 0;
  Image shown =
      transposed ? Image(stored.height, stored.width) : Image(stored.width, stored.height);
  // A band of rows at a time, so that a transposed write fills whole cache lines.
  parallel_ranges(stored.height, 16, [&](Range band, std::size_t /*thread*/) {
    for (std::size_t column = 0; column < stored.width; ++column) {
      for (std::size_t row = band.begin; row < band.end; ++row) {
        const std::size_t x = transposed ? row : column;
        const std::size_t y = transposed ? column : row;
        shown.row(from_bottom ? shown.height - 1 - y : y)[from_right ? shown.width - 1 - x : x] =
            stored.row(row)[column];
      }
    }
  });
  return shown;
}

}  // namespace kmeans
