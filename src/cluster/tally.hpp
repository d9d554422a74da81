#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "cluster/search.hpp"
#include "core/fixed_point.hpp"

namespace kmeans {

/// Cluster sizes and exact inertia, built up from labelled points.
class Tally {
 public:
  explicit Tally(std::size_t clusters) : sizes_(clusters, 0) {}

  /// Labels `points` and counts them in. Also writes their squared `distances`, if given room.
  std::span<const Label> add(const Points& points, Search& search, const Matrix& centroids,
                             std::span<double> distances = {});

  /// Over all ranks.
  Predictor::Totals totals(Ranks& ranks) const;

 private:
  std::vector<std::int64_t> sizes_;
  ExactSum inertia_;
};

}  // namespace kmeans
