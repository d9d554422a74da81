#pragma once

#include <span>
#include <vector>

#include "cluster/dataset.hpp"

namespace kmeans {

/// Each point's distance to the nearest of a growing set of centroids.
class Coverage {
 public:
  Coverage(Dataset& data, const Matrix& centroids);

  void add(const Matrix& centroids);

  /// Squared; zero where negligible.
  std::span<const double> distances() const { return distances_; }

  /// By how much each candidate, added alone, would lower the inertia over all ranks.
  std::vector<double> gains(const Matrix& candidates) const;

 private:
  Dataset& data_;
  Buffer<double> distances_;
};

}  // namespace kmeans
