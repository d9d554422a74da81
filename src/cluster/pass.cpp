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

void Pass::guess(std::span<const Label> scouts) {
  const double unpruned = search.work.unpruned;
  search_among(scouts);
  search.work.unpruned = unpruned;  // The search proper will count these rows.
}

void Pass::search_among(std::span<const Label> listed) {
  for_each_tile(queue_, [&](std::span<const RowId> ids, std::size_t count) {
    const Tile& tile = search.nearest(ids, listed);
    for (std::size_t i = 0; i < count; ++i) {
      const RowId row = ids[i];
      bounds_.labels[row] = tile.nearest[i];
      bounds_.upper[row] = tile.upper[i];
      bounds_.lower[row] = tile.lower[i];
    }
  });
}

void Pass::search_all() {
  search_among(filter_.all_centroids());
  queue_.clear();
}

/// Puts rows together that will need the same centroids: for a tile of labels at a time, those with
/// similar upper bounds, and among them those of one label.
void Pass::search_nearby(std::span<const RowId> order) {
  places_.resize(order.size());
  for (RowId place = 0; place < order.size(); ++place) places_[order[place]] = place;
  listed_.resize(round_up(order.size(), sweep_lanes));
  spare_.resize(queue_.size());
  const auto place = [&](RowId row) { return places_[bounds_.labels[row]]; };
  const std::vector<RowId> ends = counting_sort(queue_, order.size(), place, spare_.data());

  // Bounds are similar within an octave, or a half or a quarter of one if labels have many rows.
  const int finer = std::min(bit_length(queue_.size() / order.size() / 32), 2);
  const auto magnitude = [&](RowId row) {
    return bit_cast<std::uint32_t>(bounds_.upper[row]) >> (23 - finer);
  };
  for (std::size_t first = 0, begin = 0; first < order.size(); first += tile_rows) {
    const std::size_t labels = std::min(order.size() - first, tile_rows);
    const std::size_t count = ends[first + labels - 1] - begin;
    if (count == 0) continue;
    counting_sort({&spare_[begin], count}, 256 << finer, magnitude, &queue_[begin]);
    search_around(order.subspan(first, labels), {&queue_[begin], count});
    begin += count;
  }
  queue_.clear();
}

/// A row within u of its last centroid a is further than u from any centroid c with |a - c| > 2u,
/// since |row - c| >= |a - c| - u. So each run of one label in a tile has a as its anchor, and the
/// tile sees only its anchors' neighbours. The `rows` have their labels among `labels`.
void Pass::search_around(std::span<const RowId> labels, std::span<const RowId> rows) {
  const PerLane<const float*> gaps = search.gaps(labels);
  for_each_tile(rows, [&](std::span<const RowId> ids, std::size_t count) {
    PerLane<Anchor> anchors;
    PerLane<const Anchor*> anchor_of;
    std::size_t runs = 0;
    for (std::size_t i = 0; i < count; ++i) {
      const float* squares = gaps[places_[bounds_.labels[ids[i]]] % tile_rows];
      if (runs == 0 || squares != anchors[runs - 1].squares) anchors[runs++] = {squares, 0, 0};
      Anchor& anchor = anchors[runs - 1];
      anchor.reach = std::max(anchor.reach, 2 * round_outward * bounds_.upper[ids[i]]);
      anchor_of[i] = &anchor;
    }
    const std::size_t listed =
        kernels::list_nearby({anchors.data(), runs}, places_.size(), listed_.data());
    const Tile& tile = search.nearest(ids, {listed_.data(), listed});
    for (std::size_t i = 0; i < count; ++i) {
      // If the row has left its anchor, `tile.lower` is already below every unlisted centroid.
      const float unlisted = (anchor_of[i]->beyond - tile.upper[i]) * round_inward;
      const RowId row = ids[i];
      bounds_.labels[row] = tile.nearest[i];
      bounds_.upper[row] = tile.upper[i];
      bounds_.lower[row] = std::min(tile.lower[i], unlisted);
    }
  });
}

}  // namespace kmeans
