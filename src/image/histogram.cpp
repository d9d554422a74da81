#include "image/histogram.hpp"

#include "core/bits.hpp"

namespace kmeans {
namespace {

/// Numbers colours from 1. Open addressing: a node a colour would cost more than the clustering.
class ColourNumbers {
 public:
  explicit ColourNumbers(std::vector<Rgba>& colours) : colours_(colours) { grow(); }

  /// Appends `colour` to the list if it is new.
  std::uint32_t operator()(Rgba colour) {
    Slot& slot = find(bit_cast<std::uint32_t>(colour));
    if (slot.number != 0) return slot.number;
    colours_.push_back(colour);
    const auto number = static_cast<std::uint32_t>(colours_.size());
    slot = {bit_cast<std::uint32_t>(colour), number};
    if (2 * colours_.size() > slots_.size()) grow();
    return number;
  }

 private:
  struct Slot {
    std::uint32_t key;
    std::uint32_t number;
  };

  Slot& find(std::uint32_t key) {
    auto place = static_cast<std::size_t>(key * 0x9e3779b97f4a7c15 >> (64 - bits_));
    while (slots_[place].key != key && slots_[place].number != 0) {
      place = (place + 1) & (slots_.size() - 1);
    }
    return slots_[place];
  }

  void grow() {
    bits_ += 2;
    slots_.assign(std::size_t{1} << bits_, Slot{0, 0});
    std::uint32_t number = 0;
    for (const Rgba colour : colours_) {
      const auto key = bit_cast<std::uint32_t>(colour);
      find(key) = {key, ++number};
    }
  }

  std::vector<Rgba>& colours_;
  Buffer<Slot> slots_;
  int bits_ = 14;
};

}  // namespace

Histogram histogram_of(const Image& image) {
  Histogram histogram;
  ColourNumbers number_of(histogram.colours);
  histogram.numbers.resize(image.pixels.size());
  for (std::size_t i = 0; i < image.pixels.size(); ++i) {
    histogram.numbers[i] = image.pixels[i].visible() ? number_of(image.pixels[i]) : 0;
  }
  histogram.counts.resize(histogram.colours.size());
  for (const std::uint32_t number : histogram.numbers) {
    if (number == 0) {
      histogram.has_transparent = true;
    } else {
      ++histogram.counts[number - 1];
    }
  }
  return histogram;
}

}  // namespace kmeans
