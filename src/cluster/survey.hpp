// What the columns hold: their extremes, and whether they are fit to cluster.
#pragma once

#include <cstdint>
#include <string_view>
#include <vector>

#include "cluster/points.hpp"

namespace kmeans {

struct Extent {
  double least;
  double greatest;
  /// The least non-zero magnitude, and the OR of all bit patterns: they bound the lowest set bit.
  double finest;
  std::uint64_t bits;

  double magnitude() const { return std::max({0.0, -least, greatest}); }
};

struct Survey {
  /// Of the numbers in each column.
  std::vector<Extent> columns;
  bool has_nan = false;
};

/// Of this rank's points.
Survey survey(const Points& points);

/// Of all ranks' points, from each one's own.
Survey merge(const Survey& mine, Ranks& ranks);

/// Throws an `Error` for the first point with a value out of range, or with NaN unless
/// `allow_nan`. It calls a point `noun`, and counts from `first` + 1.
void check_values(const Points& points, const Survey& survey, std::string_view noun,
                  std::int64_t first, bool allow_nan = false);

/// Likewise for weights.
void check_weights(const Shard& shard, std::int64_t first);

}  // namespace kmeans
