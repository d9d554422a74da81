#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "cluster/dataset.hpp"

namespace kmeans {

/// The mean silhouette of all rows or, since its work grows with the square of their number, of a
/// fixed random sample. Means are weighted.
class Silhouette {
 public:
  Silhouette(const Dataset& data, std::uint64_t seed);

  std::size_t rows() const { return weights_.size(); }
  /// `labels` are this rank's. NaN if the rows fall into fewer than two clusters.
  double of(std::span<const Label> labels, std::size_t clusters) const;

 private:
  const Dataset& data_;
  /// This rank's rows of the sample, and all ranks' points and weights.
  std::vector<RowId> mine_;
  PaddedRows points_;
  std::vector<double> weights_;
};

}  // namespace kmeans
