#pragma once

#include <cstdint>
#include <vector>

#include "cluster/dataset.hpp"

namespace kmeans {

/// How well some centroids fit a data set.
struct Assessment {
  Assessment(Dataset& data, const Matrix& centroids);

  /// Each cluster's share of the weight and of the inertia, to about nine digits and never zero.
  std::vector<double> weight_shares(const Dataset& data) const;
  std::vector<double> inertia_shares(const Dataset& data) const;

  std::size_t clusters;
  /// Of this rank's points; the distances are squared.
  Buffer<Label> labels;
  Buffer<double> distances;
  double inertia;
};

}  // namespace kmeans
