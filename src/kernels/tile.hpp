// The filter: proven bounds on the distances from a tile of rows to many centroids, from integer
// dot products. All lengths are in the frame's units. docs/exactness.md has the proofs.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <span>

#include "core/buffer.hpp"
#include "kernels/codes.hpp"

namespace kmeans {

inline constexpr std::size_t tile_rows = 64;

/// One bit for each row of a tile.
using LaneSet = std::uint64_t;

constexpr LaneSet first_lanes(std::size_t count) {
  return count >= tile_rows ? ~LaneSet{0} : (LaneSet{1} << count) - 1;
}

template <class T>
struct alignas(64) PerLane : std::array<T, tile_rows> {};

/// The share of |row|^2 + |centroid|^2 that covers the filter's float rounding, which is below
/// 16 x 2^-24, and that of the canonical distance.
inline constexpr float filter_margin = 0x1p-19F;
/// No upper bound is lower, so a gap that bounds prove is too wide for the canonical distance to
/// lose by underflow.
inline constexpr float least_distance = 0x1p-50F;

struct CodedCentroids {
  Codes codes;
  std::size_t count = 0;
  /// Per centroid, and padded: twice the step; the squared norm less the margin.
  Buffer<float> doubled_steps;
  Buffer<float> squares;
  /// Centroids x stretches of words: where the sums of products start.
  Buffer<std::int32_t> starts;
  std::size_t stretches = 0;
  /// The greatest `Codes::length` and `Codes::error`.
  float length = 0;
  float error = 0;
};

/// One thread's workspace, and the outcome of `score`.
struct Tile {
  /// The centroid with the least lower bound; an upper bound on the distance to it; and a lower
  /// bound on that to every other listed centroid.
  PerLane<std::int32_t> nearest;
  PerLane<float> upper;
  PerLane<float> lower;
  /// That least lower bound, squared; it may be negative.
  PerLane<float> least_square;

  /// A squared distance is at least `step` x score.
  PerLane<float> step;
  Buffer<float> scores;          ///< listed centroids x rows
  Buffer<std::int32_t> columns;  ///< words x rows
};

/// A centroid, and the rows that it may be near.
struct Candidate {
  LaneSet lanes;
  std::int32_t centroid;
  /// The number of `lanes`, as `within` found them.
  std::uint32_t rows;
};

namespace kernels {

/// Fills in the centroids' tables from their codes.
void tabulate(CodedCentroids& centroids);

/// Scores the first `tile_rows` of `ids` against the `listed` centroids, and prefetches the next
/// tile. A row does not see its centroid in `excluded`, if that is given. Returns the rows whose
/// `nearest` is not proven.
LaneSet score(const Codes& rows, std::span<const RowId> ids, const CodedCentroids& centroids,
              std::span<const std::int32_t> listed, const PerLane<std::int32_t>* excluded,
              Tile& tile);

/// After `score`: writes out the listed centroids that may lie within `reach` of a row in `rows`,
/// and returns their number. For those rows, `beyond` is a lower bound for all other listed ones.
std::size_t within(const Tile& tile, std::span<const std::int32_t> listed, LaneSet rows,
                   const PerLane<float>& reach, PerLane<float>& beyond, Candidate* out);

}  // namespace kernels
}  // namespace kmeans
