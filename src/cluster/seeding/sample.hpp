#pragma once

#include <span>
#include <vector>

#include "cluster/dataset.hpp"
#include "core/random.hpp"

namespace kmeans {

/// A random part of a data set, weighted so that it stands for the whole. The rows stay where they
/// are, on their ranks.
class Sample {
 public:
  /// Takes between `size` / 2 and `size` rows by weight. With squared `distances`, it takes as many
  /// again by their share of the inertia, which keeps small, distant clusters.
  Sample(const Dataset& data, std::size_t size, std::span<const double> distances,
         const Random& random);

  Dataset& operator*() { return *dataset_; }

 private:
  std::vector<RowId> rows_;
  std::vector<double> weights_;
  std::unique_ptr<Dataset> dataset_;
};

}  // namespace kmeans
