#include "image/dither.hpp"

#include <algorithm>
#include <cmath>

#include "image/colour_space.hpp"

namespace kmeans {
namespace {

/// Finds the nearest visible entry to one point at a time. `Predictor` labels blocks of rows, but
/// here each point depends on the answer before.
class EntrySearch {
 public:
  explicit EntrySearch(const std::vector<Rgba>& palette) : places_(palette.size()) {
    for (std::size_t i = 0; i < palette.size(); ++i) {
      if (palette[i].visible()) entries_.push_back({to_point(palette[i]), PaletteIndex(i)});
    }
    std::stable_sort(entries_.begin(), entries_.end(),
                     [](const Entry& a, const Entry& b) { return a.point[0] < b.point[0]; });
    for (std::size_t place = 0; place < entries_.size(); ++place) {
      places_[entries_[place].index] = place;
    }
  }

  const ColourPoint& point(PaletteIndex index) const { return entries_[places_[index]].point; }

  /// Walks both ways from `guess`, until lightness alone puts the rest too far.
  PaletteIndex nearest(const ColourPoint& target, PaletteIndex guess) const {
    PaletteIndex best = guess;
    float least = squared_distance(target, point(guess));
    for (const int step : {-1, 1}) {
      for (std::size_t place = places_[guess] + step; place < entries_.size(); place += step) {
        const Entry& entry = entries_[place];
        const float gap = (entry.point[0] - target[0]) * static_cast<float>(step);
        if (gap > 0 && gap * gap >= least) break;
        const float distance = squared_distance(target, entry.point);
        best = distance < least ? entry.index : best;
        least = std::min(least, distance);
      }
    }
    return best;
  }

 private:
  struct Entry {
    ColourPoint point;
    PaletteIndex index;
  };
  /// Ascending in lightness.
  std::vector<Entry> entries_;
  std::vector<std::size_t> places_;
};

/// The share of an error that is passed on. No mix of entries can match a colour outside their
/// hull, and undamped its error would pile up and bleed into the surroundings.
constexpr float damping = 0.9F;

void add(ColourPoint& sum, const ColourPoint& term, float factor) {
  for (std::size_t j = 0; j < sum.size(); ++j) sum[j] += term[j] * factor;
}

}  // namespace

double dither(const Image& original, IndexedImage& indexed) {
  const EntrySearch search(indexed.palette);
  const std::size_t width = original.width;
  // Errors owed to this row and the next, with a margin of one pixel at each end.
  std::vector<ColourPoint> owed(width + 2);
  std::vector<ColourPoint> owed_below(width + 2);
  double total_error = 0;
  double visible_pixels = 0;
  for (std::size_t y = 0; y < original.height; ++y) {
    // Rows alternate in direction, which breaks up diagonal streaks.
    const int ahead = y % 2 == 0 ? 1 : -1;
    for (std::size_t x = ahead > 0 ? 0 : width - 1; x < width; x += ahead) {
      const Rgba pixel = original.pixels[y * width + x];
      PaletteIndex& index = indexed.indices[y * width + x];
      if (!pixel.visible()) continue;
      ++visible_pixels;
      // Flat areas that the palette matches stay clean.
      if (pixel == indexed.palette[index]) continue;

      const ColourPoint wanted = to_point(pixel);
      ColourPoint error = wanted;
      add(error, owed[x + 1], damping / 16);
      const PaletteIndex nearest = search.nearest(error, index);
      const bool opens_hole =
          pixel.opaque() && indexed.palette[index].opaque() && !indexed.palette[nearest].opaque();
      if (!opens_hole) index = nearest;
      total_error += std::sqrt(squared_distance(wanted, search.point(index)));

      add(error, search.point(index), -1);
      add(owed[x + 1 + ahead], error, 7);
      add(owed_below[x + 1 - ahead], error, 3);
      add(owed_below[x + 1], error, 5);
      add(owed_below[x + 1 + ahead], error, 1);
    }
    owed.swap(owed_below);
    std::fill(owed_below.begin(), owed_below.end(), ColourPoint{});
  }
  return total_error / std::max(1.0, visible_pixels);
}

}  // namespace kmeans
