// Sweeps over bounds and labels that pick out the few rows or centroids that need work.
#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

#include "core/buffer.hpp"
#include "core/range.hpp"
#include "kernels/rows.hpp"

namespace kmeans {

/// The sweeps read and write whole vectors: arrays are padded to a multiple of this, and ranges
/// begin at one.
inline constexpr std::size_t sweep_lanes = 64;

/// Factors that outweigh a float's rounding, and the canonical distance's too.
inline constexpr float round_outward = 1 + 0x1p-22F;
inline constexpr float round_inward = 1 - 0x1p-22F;

/// Per row: its label, an upper bound on the distance to that centroid, and a lower bound on the
/// distance to every other (Hamerly).
struct Bounds {
  Buffer<std::int32_t> labels;
  Buffer<float> upper;
  Buffer<float> lower;
};

/// Upper bounds on how far the centroids have moved.
struct Drift {
  Drift() = default;
  /// Sets apart up to `most_movers` of the centroids that moved furthest.
  Drift(std::span<const float> lengths, std::size_t most_movers);

  std::size_t count = 0;
  Buffer<float> moves;
  std::int32_t fastest = 0;
  /// The longest move but for that of `fastest`.
  float runner_up = 0;
  std::vector<std::int32_t> movers;
  /// The longest move but for those of `movers`.
  float calm = 0;
};

/// A centroid that some rows are near.
struct Anchor {
  /// Lower bounds on its squared distance to each centroid, padded with infinity.
  const float* squares;
  float reach;
  /// Set by `list_nearby`: a lower bound on its distance to the centroids beyond its reach.
  float beyond;
};

namespace kernels {

/// Loosens the bounds of `rows` by the drift. Writes out those whose label may have changed, and
/// returns their number. Where one of them is left with `upper` < `lower`, only the movers can have
/// changed it, and `lower` holds for all the others.
std::size_t loosen(Bounds& bounds, const Drift& drift, Range rows, RowId* out);

/// Writes out the `rows` whose label is not the `known` one, with that label, and updates it.
/// Returns their number.
std::size_t catch_up(std::int32_t* known, const std::int32_t* labels, Range rows, RowId* out,
                     std::int32_t* old_labels);

/// Writes out those of `count` centroids that may be within the reach of an anchor, and returns
/// their number. `out` is aligned and padded.
std::size_t list_nearby(std::span<Anchor> anchors, std::size_t count, std::int32_t* out);

}  // namespace kernels
}  // namespace kmeans
