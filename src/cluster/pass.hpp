#pragma once

#include <span>
#include <vector>

#include "cluster/tile_search.hpp"

namespace kmeans {

/// One thread's part in a pass over the rows: it brings their labels and bounds up to date, with
/// as few distances as the triangle inequality allows.
class Pass {
 public:
  Pass(const Filter& filter, Bounds& bounds) : search(filter), filter_(filter), bounds_(bounds) {}

  /// Queues `rows`, or with `drift` those of them whose bounds do not survive it.
  void queue(Range rows, const Drift* drift);

  /// Takes off the queue the rows that only `movers` could have won over, and did not.
  void check_movers(std::span<const Label> movers);

  /// Gives the queued rows a label and an upper bound from a few centroids, which ascend.
  void guess(std::span<const Label> scouts);

  /// Empties the queue, searching all centroids.
  void search_all();

  /// Empties the queue, searching only the centroids near each row's last one. `order` lists the
  /// centroids, with similar ones together.
  void search_nearby(std::span<const RowId> order);

  std::size_t queued() const { return queue_.size(); }

  TileSearch search;

 private:
  void search_among(std::span<const Label> listed);
  void search_around(std::span<const RowId> labels, std::span<const RowId> rows);

  const Filter& filter_;
  Bounds& bounds_;
  Buffer<RowId> queue_;
  Buffer<RowId> spare_;
  /// Each centroid's place in the `order`.
  std::vector<RowId> places_;
  Buffer<Label> listed_;
};

}  // namespace kmeans
