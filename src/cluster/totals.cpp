#include "cluster/totals.hpp"

#include <algorithm>
#include <functional>

#include "core/collectives.hpp"
#include "kernels/bounds.hpp"

namespace kmeans {
namespace {

constexpr Label no_cluster = -1;
constexpr std::size_t signal_count = sizeof(Signals) / sizeof(std::int64_t);
/// A thread's share of the rows whose moves are listed at a time.
constexpr std::size_t wave_rows = 1 << 16;
constexpr std::size_t max_copy_bytes = std::size_t{32} << 20;

/// Adds `from` to `to`, and clears it.
void pour(std::int64_t* from, std::int64_t* to, std::size_t count) {
  std::transform(from, from + count, to, to, std::plus());
  std::fill_n(from, count, 0);
}

}  // namespace

Totals::Totals(const Dataset& data, std::size_t clusters)
    : data_(data),
      layout_(data),
      clusters_(clusters),
      record_(layout_.size() + padded_width(counts + 2 * layout_.weight().limbs)) {
  together(data.ranks, [&] {
    const std::size_t padded = round_up(data.points.count(), sweep_lanes);
    counted_.resize(padded);
    parallel_ranges(padded, wave_rows, [&](Range rows, std::size_t) {
      std::fill_n(&counted_[rows.begin], rows.size(), no_cluster);
    });
    moved_.resize(std::min(padded, wave_rows * thread_count()));
    left_.resize(moved_.size());
    changes_.emplace_back(clusters * record_ + signal_count, 0);
    totals_.assign(clusters * record_, 0);
    turnover_.resize(clusters);
  });
}

void Totals::collect(std::span<const Label> labels) {
  std::size_t copies = 1;
  for (std::size_t first = 0; first < labels.size(); first += moved_.size()) {
    copies =
        std::max(copies, collect(labels, {first, std::min(labels.size(), first + moved_.size())}));
  }
  if (copies == 1) return;
  parallel_ranges(totals_.size(), 1 << 14, [&](Range some, std::size_t) {
    for (std::size_t copy = 1; copy < copies; ++copy) {
      pour(&changes_[copy][some.begin], &changes_[0][some.begin], some.size());
    }
  });
}

/// Collects one wave of rows, and returns how many copies of the changes it has used.
std::size_t Totals::collect(std::span<const Label> labels, Range wave) {
  const std::size_t threads = data_.algorithm == Algorithm::reference ? 1 : thread_count();
  constexpr std::size_t grain = 1 << 12;
  std::vector<Moves> chunks(divide_up(wave.size(), grain));
  parallel_ranges(chunks.size(), 4, [&](Range some, std::size_t) {
    for (std::size_t i = some.begin; i < some.end; ++i) {
      const std::size_t begin = i * grain;
      const Range rows{wave.begin + begin, std::min(wave.end, wave.begin + begin + grain)};
      chunks[i] = {begin, kernels::catch_up(counted_.data(), labels.data(), rows, &moved_[begin],
                                            &left_[begin])};
    }
  });
  std::size_t moves = 0;
  for (const Moves& chunk : chunks) moves += chunk.count;

  // Threads share the rows, each with a copy of the sums, as far as copies are worth their memory
  // and merging. Beyond that, the threads of one copy share its clusters.
  const std::size_t workers = std::clamp<std::size_t>(moves * record_ >> 12, 1, threads);
  const std::size_t affordable = 1 + max_copy_bytes / (totals_.size() * sizeof(std::int64_t));
  const std::size_t copies = std::clamp<std::size_t>(
      moves / (8 * clusters_), 1, std::min({workers, affordable, chunks.size()}));
  const std::size_t sharers = workers / copies;
  while (changes_.size() < copies) changes_.emplace_back(totals_.size(), 0);
  parallel_for(copies * sharers, [&](std::size_t task, std::size_t) {
    std::vector<Moves> mine;
    for (std::size_t i = task % copies; i < chunks.size(); i += copies) mine.push_back(chunks[i]);
    transfer(mine, labels, part_of(clusters_, sharers, task / copies),
             changes_[task % copies].data());
  });
  return copies;
}

/// Records in `changes` what the moves of `chunks` mean for `clusters`.
void Totals::transfer(std::span<const Moves> chunks, std::span<const Label> labels, Range clusters,
                      std::int64_t* changes) const {
  const FixedPoint& weights = layout_.weight();
  const std::size_t sums = layout_.size();
  const bool unweighted = data_.unweighted();
  const std::size_t record_size = record_;
  const auto account = [&](Label cluster, Count count, double weight) -> std::int64_t* {
    if (static_cast<std::size_t>(cluster) - clusters.begin >= clusters.size()) return nullptr;
    std::int64_t* record = changes + cluster * record_size;
    std::int64_t* weight_sum = record + sums + counts + count * weights.limbs;
    ++record[sums + count];
    if (unweighted) {
      ++*weight_sum;
    } else {
      weights.add(weight_sum, to_binary(weight));
    }
    return record;
  };

  constexpr std::size_t batch = 1024;
  RowId ids[batch];
  Transfer transfers[batch];
  std::size_t count = 0;
  const auto flush = [&] {
    data_.points.for_each_block({ids, count}, [&](std::size_t offset, const Block& block) {
      layout_.transfer(block, transfers + offset);
    });
    count = 0;
  };
  for (const Moves& moves : chunks) {
    for (std::size_t m = moves.begin; m < moves.begin + moves.count; ++m) {
      const RowId row = moved_[m];
      const double weight = data_.points.weight(row);
      std::int64_t* from = account(left_[m], rows_lost, weight);
      std::int64_t* to = account(labels[row], rows_gained, weight);
      ids[count] = row;
      transfers[count] = {from, to, weight};
      count += from != nullptr || to != nullptr;
      if (count == batch) flush();
    }
  }
  flush();
}

Signals Totals::merge(const Signals& mine) {
  Buffer<std::int64_t>& message = changes_.front();
  std::int64_t* signals = &message[totals_.size()];
  signals[0] = mine.save;
  signals[1] = mine.stop;
  signals[2] = mine.failed;
  data_.ranks.sum(message);

  const FixedPoint& weights = layout_.weight();
  const std::size_t sums = layout_.size();
  parallel_ranges(clusters_, cluster_grain(), [&](Range some, std::size_t) {
    for (std::size_t c = some.begin; c < some.end; ++c) {
      std::int64_t* change = &message[c * record_];
      std::int64_t* total = &totals_[c * record_];
      turnover_[c] = {};
      if (change[sums + rows_gained] == 0 && change[sums + rows_lost] == 0) continue;
      const std::int64_t* gained = change + sums + counts;
      const std::int64_t* lost = gained + weights.limbs;
      turnover_[c] = {change[sums + rows_gained], true, to_double(weights.read(gained)),
                      to_double(weights.read(lost))};
      for (int l = 0; l < weights.limbs; ++l) total[sums + l] += gained[l] - lost[l];
      pour(change, total, sums);
      std::fill(change + sums, change + record_, 0);
    }
  });
  return {signals[0], signals[1], signals[2]};
}

Binary Totals::exact_weight(std::size_t cluster) const {
  return layout_.weight().read(&totals_[cluster * record_ + layout_.size()]);
}

void Totals::update(Matrix& centroids) const {
  parallel_ranges(clusters_, divide_up(1 << 11, centroids.dimensions),
                  [&](Range some, std::size_t) {
                    std::vector<double> mean(centroids.dimensions);
                    for (std::size_t c = some.begin; c < some.end; ++c) {
                      if (!turnover_[c].changed || weight(c) == 0) continue;
                      write_mean(c, mean);
                      if (data_.space().project(mean))
                        std::copy(mean.begin(), mean.end(), centroids[c].begin());
                    }
                  });
}

std::vector<double> Totals::weights() const {
  std::vector<double> all(clusters_);
  for (std::size_t c = 0; c < clusters_; ++c) all[c] = weight(c);
  return all;
}

std::int64_t Totals::changed_rows() const {
  std::int64_t rows = 0;
  for (const Turnover& turnover : turnover_) rows += turnover.rows_gained;
  return rows;
}

bool Totals::settled(double share) const {
  ExactSum changed;
  ExactSum all;
  for (std::size_t c = 0; c < clusters_; ++c) {
    if (100 * std::max(turnover_[c].gained, turnover_[c].lost) > weight(c)) return false;
    changed.add(turnover_[c].gained);
    all.add(weight(c));
  }
  return share == 0 ? changed_rows() == 0 : changed.value() <= share * all.value();
}

}  // namespace kmeans
