#pragma once

#include <cstddef>
#include <vector>

#include "core/rows.hpp"
#include "kmeans/kmeans.hpp"

namespace kmeans {

/// Rows that are ready to be clustered or labelled.
struct Batch {
  Rows rows;
  /// One a row, or none.
  std::vector<double> weights;
  /// Input rows left out for a missing value: ascending, from 0 at the start of the first file.
  std::vector<std::size_t> dropped;

  Shard shard() const { return {rows.view(), weights}; }
};

}  // namespace kmeans
