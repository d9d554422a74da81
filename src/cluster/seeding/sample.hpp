#pragma once

#include <span>
#include <vector>

#include "cluster/dataset.hpp"
#include "cluster/seeding/assessment.hpp"
#include "core/random.hpp"

namespace kmeans {

/// A random part of a data set, weighted so that it stands for the whole. The rows stay where they
/// are, on their ranks.
class Sample {
 public:
  /// Takes `size` / 2 to `size` rows, by weight.
  Sample(const Dataset& data, std::size_t size, const Random& random);

  /// Takes that many rows by their share of their `rough` cluster's weight, and as many by their
  /// share of the inertia. A small, distant group has either a rough centroid or much inertia.
  Sample(const Dataset& data, std::size_t size, const Assessment& rough, const Random& random);

  Dataset& operator*() { return *dataset_; }

 private:
  template <class... Mass>
  void take(const Dataset& data, std::size_t size, const Random& random, Mass... masses);

  std::vector<RowId> rows_;
  std::vector<double> weights_;
  std::unique_ptr<Dataset> dataset_;
};

}  // namespace kmeans
