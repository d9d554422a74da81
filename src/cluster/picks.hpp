// Choosing rows by score, in the same way for any layout.
#pragma once

#include <cstdint>
#include <functional>
#include <span>
#include <vector>

#include "cluster/dataset.hpp"
#include "core/random.hpp"

namespace kmeans {

struct Pick {
  double score;
  /// Among all ranks' rows.
  std::int64_t row;
  /// No two picks share a key.
  std::uint64_t key;
};

/// Gives the key of one of this rank's rows.
using KeyOf = std::function<std::uint64_t(RowId)>;

/// A key that equal points share.
KeyOf by_point(const Dataset& data);

/// The `count` rows with the highest positive `scores`, or as many as there are; the best first,
/// ties to the lowest row.
std::vector<Pick> pick_highest(const Dataset& data, std::size_t count,
                               std::span<const double> scores, const KeyOf& key_of);

/// Draws `count` rows without replacement, or as many as there are, each with a chance in
/// proportion to its weight times its entry in `factors`, if those are given.
std::vector<Pick> draw(const Dataset& data, std::size_t count, std::span<const double> factors,
                       const Random& random, const KeyOf& key_of);

/// This rank's rows among `picks`, ascending.
std::vector<RowId> own_rows(const Dataset& data, std::span<const Pick> picks);

/// The picked points, on every rank.
Matrix fetch(const Dataset& data, std::span<const Pick> picks);

}  // namespace kmeans
