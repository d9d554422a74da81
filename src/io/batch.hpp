#pragma once

#include <cstddef>
#include <cstring>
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

  /// Keeps the memory.
  void clear() {
    rows.resize(0);
    weights.clear();
    dropped.clear();
  }

  /// Copies a row of `from` and its weight over row `slot`, or to the end.
  void put(std::size_t slot, const Batch& from, std::size_t row) {
    if (slot == rows.count()) rows.resize(slot + 1);
    std::memcpy(rows.row(slot), &from.rows.bytes[row * rows.row_bytes()], rows.row_bytes());
    if (from.weights.empty()) return;
    weights.resize(rows.count());
    weights[slot] = from.weights[row];
  }
};

}  // namespace kmeans
