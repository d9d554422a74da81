#include "cluster/filtered_search.hpp"

#include <algorithm>
#include <numeric>
#include <utility>

namespace kmeans {
namespace {

/// The rows from the start of each tile of `ids` to their end.
template <class Visit>
void for_each_tile(std::span<const RowId> ids, Visit visit) {
  for (std::size_t i = 0; i < ids.size(); i += tile_rows) visit(ids.subspan(i));
}

}  // namespace

FilteredSearch::FilteredSearch(const Points& points, bool prune)
    : points_(points),
      prune_(prune),
      filter_(points),
      searches_(thread_count(), TileSearch(filter_)) {
  const std::size_t padded = round_up(points.count(), sweep_lanes);
  bounds_.labels.resize(padded);
  bounds_.upper.resize(padded);
  bounds_.lower.resize(padded);
  survivors_.resize(padded);
  for (std::size_t i = points.count(); i < padded; ++i) {
    bounds_.labels[i] = 0;
    bounds_.upper[i] = bounds_.lower[i] = 0;
  }
}

std::span<const Label> FilteredSearch::assign(const Matrix& centroids) {
  const Drift* drift = filter_.set_centroids(centroids);
  const std::vector<Slice> slices = plan(prune_ && bounds_are_current_ ? drift : nullptr);
  parallel_for(slices.size(), [&](std::size_t s, std::size_t thread) {
    if (slices[s].sorted) {
      visit_nearby(slices[s].ids, searches_[thread]);
    } else {
      visit_all(slices[s].ids, searches_[thread]);
    }
  });
  bounds_are_current_ = true;
  review(slices);
  return {bounds_.labels.data(), points_.count()};
}

/// Picks the rows to visit: all of them, or those whose bounds do not survive `drift`.
std::vector<FilteredSearch::Slice> FilteredSearch::plan(const Drift* drift) {
  const std::size_t clusters = filter_.centroids().count();
  const std::size_t row_cost = 64 + clusters * (filter_.rows().words + 4);  // in 1/32 cycles
  const bool may_sort =
      drift != nullptr && row_cost >= 2048 && clusters >= 16 && sorting_pause_ == 0;
  if (may_sort) sorted_.resize(survivors_.size());

  const std::size_t threads = thread_count();
  const std::size_t grain =
      round_up(std::max<std::size_t>(divide_up(points_.count(), threads), 1 << 12), tile_rows);
  std::vector<Slice> parts(divide_up(points_.count(), grain));
  parallel_ranges(points_.count(), grain, [&](Range rows, std::size_t) {
    std::span<RowId> ids(&survivors_[rows.begin], rows.size());
    if (drift == nullptr) {
      std::iota(ids.begin(), ids.end(), static_cast<RowId>(rows.begin));
    } else {
      ids = ids.first(kernels::loosen(bounds_, *drift, rows, ids.data()));
    }
    // Finding a centroid's neighbours costs as much as a row, so several rows must share them.
    const bool sort = may_sort && ids.size() >= 4 * clusters;
    if (sort) sort_by_label(ids, &sorted_[rows.begin]);
    parts[rows.begin / grain] = {{sort ? &sorted_[rows.begin] : ids.data(), ids.size()}, sort};
  });

  // Enough slices to even out the threads, each worth waking one for.
  std::vector<Slice> slices;
  for (const auto& [ids, sorted] : parts) {
    const std::size_t even = std::min(ids.size() / (sorted ? 4 : 8), tile_rows * tile_rows);
    const std::size_t length = round_up(std::max(even, divide_up(1 << 19, row_cost)), tile_rows);
    for (std::size_t i = 0; i < ids.size(); i += length) {
      slices.push_back({ids.subspan(i, std::min(length, ids.size() - i)), sorted});
    }
  }
  return slices;
}

void FilteredSearch::sort_by_label(std::span<RowId> ids, RowId* out) const {
  std::vector<RowId> starts(filter_.centroids().count() + 1, 0);
  for (const RowId row : ids) ++starts[bounds_.labels[row] + 1];
  std::partial_sum(starts.begin(), starts.end(), starts.begin());
  for (const RowId row : ids) out[starts[bounds_.labels[row]]++] = row;
}

void FilteredSearch::visit_all(std::span<const RowId> ids, TileSearch& search) {
  for_each_tile(ids, [&](std::span<const RowId> rest) {
    const Tile& tile = search.nearest(rest, filter_.all_centroids());
    for (std::size_t i = 0; i < std::min(rest.size(), tile_rows); ++i) {
      const RowId row = rest[i];
      bounds_.labels[row] = tile.nearest[i];
      bounds_.upper[row] = tile.upper[i];
      bounds_.lower[row] = tile.lower[i];
    }
  });
}

/// A row within u of its last centroid a is further than u from any centroid c with |a - c| > 2u,
/// since |row - c| >= |a - c| - u. So a tile need only see the neighbours of its rows' centroids.
void FilteredSearch::visit_nearby(std::span<const RowId> ids, TileSearch& search) {
  std::vector<Label> listed(filter_.centroids().count());
  std::vector<std::uint8_t> anchor_of(std::min(ids.size(), tile_rows * tile_rows));
  while (!ids.empty()) {
    // Each run of one label within a tile gets an anchor. Take the tiles that 64 anchors cover.
    PerLane<RowId> anchors;
    PerLane<float> reach{};
    std::size_t count = 0;
    std::size_t covered = 0;
    for (std::size_t i = 0; i < ids.size(); ++i) {
      const auto label = static_cast<RowId>(bounds_.labels[ids[i]]);
      if (i % tile_rows == 0 || label != anchors[count - 1]) {
        if (count == tile_rows) break;
        anchors[count++] = label;
      }
      anchor_of[i] = static_cast<std::uint8_t>(count - 1);
      reach[count - 1] = std::max(reach[count - 1], 2 * round_outward * bounds_.upper[ids[i]]);
      if ((i + 1) % tile_rows == 0 || i + 1 == ids.size()) covered = i + 1;
    }
    PerLane<float> beyond;
    const std::span<const Candidate> neighbours =
        search.around({anchors.data(), count}, reach, beyond);

    for (std::size_t first = 0; first < covered; first += tile_rows) {
      const std::size_t end = std::min(covered, first + tile_rows);
      const LaneSet mine = (LaneSet{2} << anchor_of[end - 1]) - (LaneSet{1} << anchor_of[first]);
      std::size_t length = 0;
      for (const Candidate& neighbour : neighbours) {
        listed[length] = neighbour.centroid;
        length += (neighbour.lanes & mine) != 0;
      }
      const Tile& tile = search.nearest(ids.subspan(first), {listed.data(), length});
      for (std::size_t i = first; i < end; ++i) {
        const RowId row = ids[i];
        const std::size_t lane = i - first;
        const bool stays = tile.nearest[lane] == bounds_.labels[row];
        const float to_anchor = stays ? tile.upper[lane] : bounds_.upper[row];
        const float unlisted = (beyond[anchor_of[i]] - to_anchor) * round_inward;
        bounds_.labels[row] = tile.nearest[lane];
        bounds_.upper[row] = tile.upper[lane];
        bounds_.lower[row] = std::min(tile.lower[lane], unlisted);
      }
    }
    ids = ids.subspan(covered);
  }
}

/// Learns from the work of a pass which shortcuts pay.
void FilteredSearch::review(const std::vector<Slice>& slices) {
  Work work;
  for (TileSearch& search : searches_) {
    work.scored += search.work.scored;
    work.measured += search.work.measured;
    search.work = {};
  }
  filter_.review(work);

  double unpruned = 0;
  bool sorted = false;
  for (const Slice& slice : slices) {
    unpruned +=
        static_cast<double>(round_up(slice.ids.size(), tile_rows) * filter_.centroids().count());
    sorted |= slice.sorted;
  }
  if (!sorted) {
    sorting_pause_ = std::max(0, sorting_pause_ - 1);
  } else if (work.scored > 0.8 * unpruned) {
    sorting_pause_ = std::exchange(sorting_interval_, std::min(4 * sorting_interval_, 64));
  } else {
    sorting_interval_ = 1;
  }
}

std::vector<Label> FilteredSearch::neighbours(const Matrix& centroids) {
  filter_.set_centroids(centroids);
  bounds_are_current_ = false;
  const std::span<const Label> all = filter_.all_centroids();
  std::vector<Label> others(all.size());
  parallel_ranges(all.size(), tile_rows, [&](Range rows, std::size_t thread) {
    PerLane<RowId> ids;
    PerLane<Label> selves;
    std::iota(ids.begin(), ids.end(), static_cast<RowId>(rows.begin));
    std::iota(selves.begin(), selves.end(), static_cast<Label>(rows.begin));
    const Tile& tile = searches_[thread].nearest({ids.data(), rows.size()}, all, &selves);
    std::copy_n(tile.nearest.begin(), rows.size(), &others[rows.begin]);
  });
  return others;
}

void FilteredSearch::measure(const Matrix& centroids, std::span<const Label> labels,
                             const HitVisitor& visit) {
  const PaddedRows padded(centroids);
  points_.scan([&](std::size_t first, const Block& block, std::size_t thread) {
    Pair pairs[Points::max_block_rows];
    double distances[Points::max_block_rows];
    Hit hits[Points::max_block_rows];
    for (RowId i = 0; i < block.count; ++i) pairs[i] = {i, labels[first + i]};
    kernels::distances(block, padded.block(), filter_.frame().scales, {pairs, block.count},
                       distances);
    for (RowId i = 0; i < block.count; ++i) {
      hits[i] = {static_cast<RowId>(first + i), pairs[i].centroid, distances[i]};
    }
    visit({hits, block.count}, thread);
  });
}

void FilteredSearch::closer(const Matrix& centroids, std::span<const double> distances,
                            const HitVisitor& visit) {
  filter_.set_centroids(centroids);
  bounds_are_current_ = false;
  const std::vector<Slice> slices = plan(nullptr);
  parallel_for(slices.size(), [&](std::size_t s, std::size_t thread) {
    for_each_tile(slices[s].ids, [&](std::span<const RowId> rest) {
      visit(searches_[thread].closer(rest, distances), thread);
    });
    searches_[thread].work = {};
  });
}

}  // namespace kmeans
