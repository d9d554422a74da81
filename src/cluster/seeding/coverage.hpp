#pragma once

#include <span>
#include <vector>

#include "cluster/dataset.hpp"

namespace kmeans {

/// Each point's nearest among a growing set of centroids, and its distance.
class Coverage {
 public:
  Coverage(Dataset& data, const Matrix& centroids);

  void add(const Matrix& centroids);

  /// Squared; zero where negligible.
  std::span<const double> distances() const { return distances_; }

  /// By how much each candidate, added alone, would lower the inertia over all ranks.
  std::vector<double> gains(const Matrix& candidates) const;

  /// Moves the `centroids` that were added to the means of their points, and returns their weights.
  std::vector<double> recentre(Matrix& centroids) const;

 private:
  Dataset& data_;
  Label added_ = 0;
  Buffer<Label> labels_;
  Buffer<double> distances_;
};

}  // namespace kmeans
