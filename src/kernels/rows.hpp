// Kernels on rows of doubles.
#pragma once

#include <cstddef>
#include <cstdint>
#include <span>

#include "core/bits.hpp"
#include "core/distance.hpp"
#include "kmeans/matrix.hpp"

namespace kmeans {

/// A row's place among those of one rank.
using RowId = std::uint32_t;

/// The kernels work on rows padded with zeros to whole groups of lanes.
constexpr std::size_t padded_width(std::size_t dimensions) {
  return round_up(dimensions, canonical_lanes);
}

/// Tables with a float for each centroid are padded to a multiple of this.
inline constexpr std::size_t table_padding = 128;

/// `count` padded rows, aligned to a cache line.
struct Block {
  const double* values = nullptr;
  std::size_t count = 0;
  std::size_t width = 0;

  const double* operator[](std::size_t i) const { return values + i * width; }
};

/// Stored rows, and how they become doubles.
struct Widening {
  RowsView rows;
  /// If not null, id i means row `selection[i]`.
  const RowId* selection = nullptr;
  /// If not null, what replaces NaN in each column.
  const double* fills = nullptr;
  /// Divide by the canonical norm. A row that is too short for that becomes NaN.
  bool normalize = false;
};

/// Squared norms below this have lost precision to underflow, and count as zero.
inline constexpr double least_squared_norm = 0x1p-960;

/// Per padded column: the extremes, the least non-zero magnitude, and the OR of all bit patterns.
struct Extremes {
  double* least;
  double* greatest;
  double* finest;
  std::uint64_t* bits;
};

/// One row of a block and one centroid.
struct Pair {
  std::uint32_t row;
  std::int32_t centroid;
};

namespace kernels {

/// Widens the first `count` of `ids` into `out`, and prefetches those that follow.
void widen(const Widening& source, std::span<const RowId> ids, std::size_t count, double* out);

/// Extends `extremes` by the rows' numbers. Returns whether it passed over a NaN.
bool extend(const Extremes& extremes, const Block& rows);

/// The canonical distance of each pair. `scales` is padded, or null.
void distances(const Block& rows, const Block& centroids, const double* scales,
               std::span<const Pair> pairs, double* out);

}  // namespace kernels
}  // namespace kmeans
