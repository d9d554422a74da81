#include "cluster/tile_search.hpp"

#include <algorithm>
#include <cmath>

namespace kmeans {
namespace {

std::size_t count_of(LaneSet lanes) { return __builtin_popcountll(lanes); }

template <class Visit>
void for_each_lane(LaneSet lanes, Visit visit) {
  for (; lanes != 0; lanes &= lanes - 1) visit(static_cast<std::size_t>(__builtin_ctzll(lanes)));
}

}  // namespace

const Tile& TileSearch::nearest(std::span<const RowId> ids, std::span<const Label> listed,
                                const PerLane<Label>* excluded) {
  LaneSet open =
      kernels::score(filter_.rows(), ids, filter_.coded_centroids(), listed, excluded, tile_);
  work.scored += static_cast<double>(listed.size() * tile_rows);
  work.unpruned += static_cast<double>(filter_.all_centroids().size() * tile_rows);
  if (open == 0) return tile_;

  find_candidates(ids, listed, open, tile_.upper);
  if (excluded == nullptr) open &= ~thin_crowds(open);
  measure_candidates();

  // Distances are not negative, so they order as their bits do. Masks, since branches mispredict.
  PerLane<std::int64_t> least;
  PerLane<std::int64_t> second;
  PerLane<Label> label;
  std::fill_n(least.begin(), open_.count, bit_cast<std::int64_t>(HUGE_VAL));
  std::fill_n(second.begin(), open_.count, bit_cast<std::int64_t>(HUGE_VAL));
  std::fill_n(label.begin(), open_.count, 0);
  for (std::size_t p = 0; p < pairs_.size(); ++p) {
    const auto [place, centroid] = pairs_[p];
    if (excluded != nullptr && (*excluded)[lanes_[place]] == centroid) continue;
    const std::int64_t gain = bit_cast<std::int64_t>(distances_[p]) - least[place];
    const std::int64_t nearer = gain >> 63;  // Centroids ascend, so a tie stays with the lowest.
    const std::int64_t second_gain = least[place] + (gain & ~nearer) - second[place];
    label[place] += (centroid - label[place]) & static_cast<Label>(nearer);
    second[place] += second_gain & second_gain >> 63;
    least[place] += gain & nearer;
  }
  for_each_lane(open, [&](std::size_t lane) {
    const std::size_t place = places_[lane];
    tile_.nearest[lane] = label[place];
    tile_.upper[lane] = filter_.upper_bound(bit_cast<double>(least[place]));
    tile_.lower[lane] =
        std::min(beyond_[lane], filter_.lower_bound(bit_cast<double>(second[place])));
  });
  return tile_;
}

const PerLane<float>& TileSearch::least_distances(std::span<const RowId> ids,
                                                  std::span<const Label> listed,
                                                  const PerLane<Label>& own) {
  kernels::score(filter_.rows(), ids, filter_.coded_centroids(), listed, &own, tile_);
  for (std::size_t i = 0; i < tile_rows; ++i)
    beyond_[i] = std::sqrt(std::max(0.0F, tile_.least_square[i]));
  return beyond_;
}

std::span<const Hit> TileSearch::closer(std::span<const RowId> ids,
                                        std::span<const double> distances) {
  const std::span<const Label> all = filter_.all_centroids();
  kernels::score(filter_.rows(), ids, filter_.coded_centroids(), all, nullptr, tile_);
  const std::size_t count = std::min(ids.size(), tile_rows);
  PerLane<float> reach{};
  for (std::size_t i = 0; i < count; ++i) reach[i] = filter_.upper_bound(distances[ids[i]]);
  find_candidates(ids, all, first_lanes(count), reach);
  measure_candidates();
  hits_.clear();
  for (std::size_t p = 0; p < pairs_.size(); ++p) {
    const RowId row = ids[lanes_[pairs_[p].row]];
    if (distances_[p] < distances[row]) hits_.push_back({row, pairs_[p].centroid, distances_[p]});
  }
  return hits_;
}

PerLane<const float*> TileSearch::gaps(std::span<const RowId> anchors) {
  const CodedCentroids& centroids = filter_.coded_centroids();
  const std::span<const Label> all = filter_.all_centroids();
  kernels::score(centroids.codes, anchors, centroids, all, nullptr, tile_);
  work.scored += static_cast<double>(all.size() * anchors.size());
  const std::size_t padded = round_up(all.size(), sweep_lanes);
  gaps_.resize(anchors.size() * padded);
  PerLane<const float*> squares{};
  // Transposes the scores, in pieces that fit the cache.
  for (std::size_t first = 0; first < padded; first += sweep_lanes) {
    const std::size_t end = std::min(all.size(), first + sweep_lanes);
    for (std::size_t i = 0; i < anchors.size(); ++i) {
      float* out = &gaps_[i * padded];
      for (std::size_t c = first; c < end; ++c)
        out[c] = tile_.step[i] * tile_.scores[c * tile_rows + i];
      std::fill(out + end, out + first + sweep_lanes, INFINITY);
      squares[i] = out;
    }
  }
  return squares;
}

/// Lists the centroids within `reach` of `rows`, and widens the rows that have any.
void TileSearch::find_candidates(std::span<const RowId> ids, std::span<const Label> listed,
                                 LaneSet rows, const PerLane<float>& reach) {
  candidates_.resize(listed.size());
  candidates_.resize(kernels::within(tile_, listed, rows, reach, beyond_, candidates_.data()));
  LaneSet needed = 0;
  for (const Candidate& candidate : candidates_) needed |= candidate.lanes;

  PerLane<RowId> open_ids;
  std::size_t count = 0;
  for_each_lane(needed, [&](std::size_t lane) {
    lanes_[count] = static_cast<std::uint8_t>(lane);
    places_[lane] = static_cast<std::uint8_t>(count);
    open_ids[count++] = ids[lane];
  });
  const Points& points = filter_.points();
  if (values_.size() < count * points.width()) values_.resize(count * points.width());
  kernels::widen(points.source(), {open_ids.data(), count}, count, values_.data());
  open_ = {values_.data(), count, points.width()};
  work.measured += static_cast<double>(count);
}

/// In a tight cluster far from the frame's origin, the codes cannot tell the centroids apart.
/// Finds rows that share many candidates, and filters them again from close by. Returns those that
/// this settles.
LaneSet TileSearch::thin_crowds(LaneSet rows) {
  // Coding a point and scoring a centroid, in canonical distances.
  constexpr double coding = 3;
  constexpr double scoring = 3;
  if (candidates_.size() < 8) return 0;
  std::size_t all_pairs = 0;
  for (const Candidate& candidate : candidates_) all_pairs += candidate.rows;
  if (static_cast<double>(all_pairs) < (coding + 1) * static_cast<double>(open_.count)) return 0;

  LaneSet settled = 0;
  for (const Candidate& centre : candidates_) {
    const LaneSet crowd = centre.lanes & rows;
    if (crowd == 0) continue;
    rows &= ~crowd;
    crowd_.members.clear();
    std::size_t pairs = 0;
    for (Candidate& candidate : candidates_) {
      if ((candidate.lanes & crowd) == 0) continue;
      crowd_.members.push_back(&candidate);
      pairs += count_of(candidate.lanes & crowd);
    }
    const double cost = static_cast<double>(crowd_.members.size()) * (coding + scoring) +
                        static_cast<double>(count_of(crowd)) * coding;
    if (cost >= static_cast<double>(pairs)) continue;
    settled |= refilter(crowd, centre.centroid);
    work.measured += cost;
  }
  return settled;
}

/// Drops the candidates of `crowd` that a filter with its origin at `centre` rules out, and returns
/// the rows whose label it proves.
LaneSet TileSearch::refilter(LaneSet crowd, Label centre) {
  const PaddedRows& centroids = filter_.centroids();
  const std::size_t dimensions = filter_.points().dimensions();
  const std::size_t members = crowd_.members.size();
  Frame frame = filter_.frame();
  frame.origin = centroids[centre];

  crowd_.rows.reset(tile_rows, dimensions, false);
  PerLane<RowId> ids{};
  PerLane<RowId> places;
  RowId count = 0;
  for_each_lane(crowd, [&](std::size_t lane) {
    places[count] = places_[lane];
    ids[lane] = count++;
  });
  kernels::encode(frame, {open_.values, count, open_.width}, crowd_.rows, 0, places.data());
  crowd_.centroids.codes.reset(members, dimensions, false);
  crowd_.centroids.count = members;
  crowd_.labels.clear();
  for (Candidate* member : crowd_.members) {
    crowd_.labels.push_back(member->centroid);
    member->lanes &= ~crowd;
  }
  kernels::encode(frame, centroids.block({0, members}), crowd_.centroids.codes, 0,
                  crowd_.labels.data());
  kernels::tabulate(crowd_.centroids);

  const std::span<const Label> listed = filter_.all_centroids().first(members);
  const Tile& close = crowd_.tile;
  const LaneSet open =
      crowd & kernels::score(crowd_.rows, ids, crowd_.centroids, listed, nullptr, crowd_.tile);
  for_each_lane(crowd & ~open, [&](std::size_t lane) {
    tile_.nearest[lane] = static_cast<Label>(crowd_.labels[close.nearest[lane]]);
    tile_.upper[lane] = close.upper[lane];
    tile_.lower[lane] = std::min(beyond_[lane], close.lower[lane]);
  });
  PerLane<float> beyond;
  crowd_.candidates.resize(members);
  crowd_.candidates.resize(
      kernels::within(close, listed, open, close.upper, beyond, crowd_.candidates.data()));
  for (const Candidate& kept : crowd_.candidates)
    crowd_.members[kept.centroid]->lanes |= kept.lanes;
  for_each_lane(open,
                [&](std::size_t lane) { beyond_[lane] = std::min(beyond_[lane], beyond[lane]); });
  return crowd & ~open;
}

void TileSearch::measure_candidates() {
  pairs_.resize(candidates_.size() * open_.count);
  Pair* pair = pairs_.data();
  for (const Candidate& candidate : candidates_) {
    for_each_lane(candidate.lanes,
                  [&](std::size_t lane) { *pair++ = {places_[lane], candidate.centroid}; });
  }
  pairs_.resize(pair - pairs_.data());
  distances_.resize(pairs_.size());
  kernels::distances(open_, filter_.centroids().block(), filter_.frame().scales, pairs_,
                     distances_.data());
  work.measured += static_cast<double>(pairs_.size());
}

}  // namespace kmeans
