// MPI counts in `int`, so long messages go in pieces.
#pragma once

#include <algorithm>
#include <cstddef>
#include <numeric>
#include <vector>

#include "core/range.hpp"

namespace kmeans {

/// Calls `visit` for consecutive ranges of at most `length` that cover `whole`.
template <class Visit>
void for_each_piece(Range whole, std::size_t length, Visit visit) {
  for (std::size_t at = whole.begin; at < whole.end; at += length) {
    visit(Range{at, std::min(whole.end, at + length)});
  }
}

/// One stream of bytes, of which each rank in turn holds a stretch.
class Stretches {
 public:
  explicit Stretches(const std::vector<std::size_t>& lengths) : bounds_(lengths.size() + 1) {
    std::partial_sum(lengths.begin(), lengths.end(), bounds_.begin() + 1);
  }

  std::size_t total() const { return bounds_.back(); }
  Range of(std::size_t rank) const { return {bounds_[rank], bounds_[rank + 1]}; }

  /// How much of `piece` each rank holds.
  std::vector<int> counts_within(Range piece) const {
    const auto within = [&](std::size_t at) { return std::clamp(at, piece.begin, piece.end); };
    std::vector<int> counts(bounds_.size() - 1);
    for (std::size_t r = 0; r < counts.size(); ++r) {
      counts[r] = static_cast<int>(within(bounds_[r + 1]) - within(bounds_[r]));
    }
    return counts;
  }

 private:
  std::vector<std::size_t> bounds_;
};

}  // namespace kmeans
