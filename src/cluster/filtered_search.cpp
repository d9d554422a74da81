#include "cluster/filtered_search.hpp"

#include <algorithm>
#include <atomic>
#include <numeric>
#include <optional>
#include <utility>

namespace kmeans {

FilteredSearch::FilteredSearch(const Points& points, bool prune)
    : points_(points), prune_(prune), filter_(points) {
  reload();
}

void FilteredSearch::reload() {
  filter_.forget_rows();
  bounds_are_current_ = false;
  while (passes_.size() < static_cast<std::size_t>(thread_count()))
    passes_.emplace_back(filter_, bounds_);
  const std::size_t padded = round_up(points_.count(), sweep_lanes);
  bounds_.labels.resize(padded);
  bounds_.upper.resize(padded);
  bounds_.lower.resize(padded);
  for (std::size_t i = points_.count(); i < padded; ++i) {
    bounds_.labels[i] = 0;
    bounds_.upper[i] = bounds_.lower[i] = 0;
  }
}

std::size_t FilteredSearch::row_cost() const {
  return 256 + filter_.centroids().count() * (filter_.rows().words + 4);
}

std::span<const Label> FilteredSearch::assign(const Matrix& centroids) {
  const std::size_t rows = points_.count();
  const std::size_t clusters = centroids.count();
  const bool fewer = clusters < filter_.centroids().count();
  const std::vector<float> moves = filter_.set_centroids(centroids);
  const bool bounded = prune_ && bounds_are_current_;
  if (bounded && fewer) orphan_rows(static_cast<Label>(clusters));
  // Sorting or sifting rows pays only if they are costly to label, and checking the movers only if
  // they are fewer than the centroids that a search would see.
  const bool costly = prune_ && (row_cost() >= 2048 || doubt_ >= 4) && clusters >= 16;
  const auto most_movers =
      static_cast<std::size_t>(static_cast<double>(clusters) * std::min(0.25, seen_share_ / 2));
  const Drift drift = bounded ? Drift(moves, costly ? most_movers : 0) : Drift();
  const std::vector<Label> scouts = bounded ? std::vector<Label>() : choose_scouts();
  const bool nearby = costly && pause_ == 0 && (bounded || !scouts.empty());
  const std::vector<RowId> order = nearby ? order_by_norm() : std::vector<RowId>();

  // A task takes stripes from all over the rows, so that tasks are alike even if rows are sorted.
  // It is long enough to be worth a thread and, to search nearby, to have many rows of each label.
  const std::size_t threads = passes_.size();
  const std::size_t wanted = order.empty() ? std::min<std::size_t>(rows / (16 * threads), 1 << 14)
                                           : std::min(rows / threads, 256 * clusters);
  const std::size_t length = std::max({wanted, tile_rows, (1 << 19) / row_cost()});
  const std::size_t stripe = round_up(std::min<std::size_t>(length / 4, 2048), tile_rows);
  const std::size_t tasks =
      rows / length < threads ? divide_up(rows, length) : round_up(rows / length, threads);
  std::atomic<bool> searched_nearby = false;
  parallel_for(tasks, [&](std::size_t task, std::size_t thread) {
    Pass& pass = passes_[thread];
    for (std::size_t first = task * stripe; first < rows; first += tasks * stripe) {
      pass.queue({first, std::min(rows, first + stripe)}, bounded ? &drift : nullptr);
    }
    if (!drift.movers.empty()) pass.check_movers(drift.movers);
    // Finding a centroid's neighbours costs as much as a row, so several rows must share them.
    if (!order.empty() && pass.queued() >= 4 * clusters) {
      if (!bounded) pass.guess(scouts);
      pass.search_nearby(order);
      searched_nearby = true;
    } else {
      pass.search_all();
    }
  });
  bounds_are_current_ = true;
  review(searched_nearby);
  return {bounds_.labels.data(), rows};
}

/// Voids the bounds of the rows whose centroid is not among the first `clusters`.
void FilteredSearch::orphan_rows(Label clusters) {
  parallel_ranges(points_.count(), 1 << 15, [&](Range rows, std::size_t) {
    for (std::size_t row = rows.begin; row < rows.end; ++row) {
      if (bounds_.labels[row] < clusters) continue;
      bounds_.labels[row] = 0;
      bounds_.upper[row] = INFINITY;
    }
  });
}

/// A few of many centroids, to show roughly where a row without bounds is. None if that cannot pay.
std::vector<Label> FilteredSearch::choose_scouts() const {
  const std::size_t clusters = filter_.centroids().count();
  std::vector<Label> scouts;
  if (clusters < 256 || points_.count() < 16 * clusters * passes_.size()) return scouts;
  for (std::size_t c = 0; c < clusters; c += 32) scouts.push_back(static_cast<Label>(c));
  return scouts;
}

/// The centroids by distance from the frame's origin, which keeps close ones together.
std::vector<RowId> FilteredSearch::order_by_norm() const {
  const Buffer<float>& squares = filter_.coded_centroids().squares;
  std::vector<RowId> sorted(filter_.all_centroids().begin(), filter_.all_centroids().end());
  std::sort(sorted.begin(), sorted.end(),
            [&](RowId a, RowId b) { return squares[a] < squares[b]; });
  return sorted;
}

/// Learns from the work of a pass which shortcuts pay.
void FilteredSearch::review(bool tried_nearby) {
  Work work;
  for (Pass& pass : passes_) work += std::exchange(pass.search.work, {});
  filter_.review(work);
  if (work.unpruned > 0) {
    seen_share_ = work.scored / work.unpruned;
    doubt_ = work.measured / work.unpruned * static_cast<double>(filter_.centroids().count());
  }
  if (!tried_nearby) {
    pause_ = std::max(0, pause_ - 1);
  } else if (seen_share_ > 0.8) {
    pause_ = std::exchange(interval_, std::min(4 * interval_, 64));
  } else {
    interval_ = 1;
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
    const Tile& tile = passes_[thread].search.nearest({ids.data(), rows.size()}, all, &selves);
    std::copy_n(tile.nearest.begin(), rows.size(), &others[rows.begin]);
  });
  return others;
}

void FilteredSearch::measure(const Matrix& centroids, std::span<const Label> labels,
                             const HitVisitor& visit) {
  std::optional<PaddedRows> others;
  const PaddedRows& padded =
      filter_.holds(centroids) ? filter_.centroids() : others.emplace(centroids);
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
  parallel_ranges(points_.count(), 2048, [&](Range rows, std::size_t thread) {
    std::vector<RowId> all(rows.size());
    std::iota(all.begin(), all.end(), static_cast<RowId>(rows.begin));
    for_each_tile(all, [&](std::span<const RowId> ids, std::size_t) {
      visit(passes_[thread].search.closer(ids, distances), thread);
    });
    passes_[thread].search.work = {};
  });
}

}  // namespace kmeans
