#include "cluster/pass.hpp"

#include <algorithm>
#include <numeric>

namespace kmeans {
namespace {

/// Sorts `ids` stably into `out` by a key below `keys`. Returns where each key's rows end.
template <class Key>
std::vector<RowId> counting_sort(std::span<const RowId> ids, std::size_t keys, Key key,
                                 RowId* out) {
  std::vector<RowId> next(keys, 0);
  for (const RowId row : ids) ++next[key(row)];
  std::exclusive_scan(next.begin(), next.end(), next.begin(), RowId{0});
  for (const RowId row : ids) out[next[key(row)]++] = row;
  return next;
}

}  // namespace

void Pass::queue(Range rows, const Drift* drift) {
  const std::size_t before = queue_.size();
  queue_.resize(before + round_up(rows.size(), sweep_lanes));
  RowId* out = &queue_[before];
  if (drift == nullptr) std::iota(out, out + rows.size(), static_cast<RowId>(rows.begin));
  queue_.resize(before + (drift ? kernels::loosen(bounds_, *drift, rows, out) : rows.size()));
}

void Pass::check_movers(std::span<const Label> movers) {
  const auto doubted = std::stable_partition(queue_.begin(), queue_.end(), [&](RowId row) {
    return !(bounds_.upper[row] < bounds_.lower[row]);
  });
  spare_.assign(doubted, queue_.end());
  queue_.erase(doubted, queue_.end());
  for_each_tile(spare_, [&](std::span<const RowId> ids, std::size_t count) {
    PerLane<Label> own{};
    for (std::size_t i = 0; i < count; ++i) own[i] = bounds_.labels[ids[i]];
    const PerLane<float>& lower = search.least_distances(ids, movers, own);
    for (std::size_t i = 0; i < count; ++i) {
      const RowId row = ids[i];
      bounds_.lower[row] = std::min(bounds_.lower[row], lower[i]);
      if (lower[i] <= bounds_.upper[row]) queue_.push_back(row);
    }
  });
}

void Pass::search_all() {
  for_each_tile(queue_, [&](std::span<const RowId> ids, std::size_t count) {
    const Tile& tile = search.nearest(ids, filter_.all_centroids());
    for (std::size_t i = 0; i < count; ++i) {
      const RowId row = ids[i];
      bounds_.labels[row] = tile.nearest[i];
      bounds_.upper[row] = tile.upper[i];
      bounds_.lower[row] = tile.lower[i];
    }
  });
  queue_.clear();
}

void Pass::search_nearby(std::span<const RowId> order) {
  sort_queue(order);
  listed_.resize(order.size());
  for (std::span<const RowId> ids = queue_; !ids.empty();)
    ids = ids.subspan(search_nearby_tiles(ids));
  queue_.clear();
}

/// Puts rows together that will need the same centroids: those whose upper bounds lie in the same
/// octave, and among them those of one label.
void Pass::sort_queue(std::span<const RowId> order) {
  spare_.resize(queue_.size());
  const auto octave = [&](RowId row) {
    return bit_cast<std::uint32_t>(bounds_.upper[row]) >> 23 & 255;
  };
  const auto place = [&](RowId row) { return order[bounds_.labels[row]]; };
  RowId begin = 0;
  for (const RowId end : counting_sort(queue_, 256, octave, spare_.data())) {
    if (end > begin)
      counting_sort({&spare_[begin], end - begin}, order.size(), place, &queue_[begin]);
    begin = end;
  }
}

/// A row within u of its last centroid a is further than u from any centroid c with |a - c| > 2u,
/// since |row - c| >= |a - c| - u. So each run of one label in a tile has a as its anchor, and the
/// tile sees only its anchors' neighbours. Does the tiles that one tile of anchors covers, and
/// returns the number of their rows.
std::size_t Pass::search_nearby_tiles(std::span<const RowId> ids) {
  PerLane<RowId> anchors;
  PerLane<float> reach{};
  std::uint8_t anchor_of[tile_rows * tile_rows];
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
      listed_[length] = neighbour.centroid;
      length += (neighbour.lanes & mine) != 0;
    }
    const Tile& tile = search.nearest(ids.subspan(first), {listed_.data(), length});
    for (std::size_t i = first; i < end; ++i) {
      const RowId row = ids[i];
      const std::size_t lane = i - first;
      // If the row has left its anchor, `tile.lower` is already below every unlisted centroid.
      const float unlisted = (beyond[anchor_of[i]] - tile.upper[lane]) * round_inward;
      bounds_.labels[row] = tile.nearest[lane];
      bounds_.upper[row] = tile.upper[lane];
      bounds_.lower[row] = std::min(tile.lower[lane], unlisted);
    }
  }
  return covered;
}

}  // namespace kmeans
