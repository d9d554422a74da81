#pragma once

#include <span>
#include <vector>

#include "cluster/filter.hpp"
#include "cluster/search.hpp"

namespace kmeans {

/// Calls `visit(ids, count)` for each tile of `all`: `ids` run from its start to the end of `all`.
template <class Visit>
void for_each_tile(std::span<const RowId> all, Visit visit) {
  for (std::size_t i = 0; i < all.size(); i += tile_rows) {
    visit(all.subspan(i), std::min(all.size() - i, tile_rows));
  }
}

/// One thread's exact search, a tile of rows at a time: the filter first, and then canonical
/// distances for what it leaves open. `ids` are the tile's rows, and may run on into later tiles.
class TileSearch {
 public:
  explicit TileSearch(const Filter& filter) : filter_(filter) {}

  /// Each row's nearest among the `listed` centroids, which ascend, with its bounds. A row does not
  /// see its centroid in `excluded`, if that is given.
  const Tile& nearest(std::span<const RowId> ids, std::span<const Label> listed,
                      const PerLane<Label>* excluded = nullptr);

  /// A lower bound on each row's distance to the `listed` centroids but for its `own`.
  const PerLane<float>& least_distances(std::span<const RowId> ids, std::span<const Label> listed,
                                        const PerLane<Label>& own);

  /// The rows and centroids that are nearer than the row's entry in `distances`.
  std::span<const Hit> closer(std::span<const RowId> ids, std::span<const double> distances);

  /// For each of a tile of centroids, its `Anchor::squares`. They last until the next call.
  PerLane<const float*> gaps(std::span<const RowId> anchors);

  Work work;

 private:
  void find_candidates(std::span<const RowId> ids, std::span<const Label> listed, LaneSet rows,
                       const PerLane<float>& reach);
  LaneSet thin_crowds(LaneSet rows);
  LaneSet refilter(LaneSet crowd, Label centre);
  void measure_candidates();

  const Filter& filter_;
  Tile tile_;
  Buffer<Candidate> candidates_;
  Buffer<float> gaps_;
  PerLane<float> beyond_;

  /// The open rows, widened: the lane of each, and the place of each lane.
  Buffer<double> values_;
  Block open_;
  PerLane<std::uint8_t> lanes_;
  PerLane<std::uint8_t> places_;
  Buffer<Pair> pairs_;
  Buffer<double> distances_;
  std::vector<Hit> hits_;

  /// For `refilter`.
  struct {
    Codes rows;
    CodedCentroids centroids;
    std::vector<Candidate*> members;
    std::vector<RowId> labels;
    Buffer<Candidate> candidates;
    Tile tile;
  } crowd_;
};

}  // namespace kmeans
