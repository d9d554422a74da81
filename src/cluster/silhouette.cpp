#include "cluster/silhouette.hpp"

#include <algorithm>
#include <cmath>

#include "cluster/picks.hpp"
#include "core/collectives.hpp"
#include "core/fixed_point.hpp"

namespace kmeans {
namespace {

constexpr std::size_t max_rows = 5000;
/// Rows that are measured together against each other one, while it is in cache.
constexpr std::size_t group = 16;

/// (b - a) / max(a, b), where a is a row's mean distance to the rest of its cluster and b the
/// least to another. `sums` are its weighted distances to each cluster.
double silhouette_of(std::span<const double> sums, std::span<const double> weights, std::size_t own,
                     double own_weight) {
  double other = INFINITY;
  for (std::size_t c = 0; c < weights.size(); ++c) {
    if (c != own && weights[c] > 0) other = std::min(other, sums[c] / weights[c]);
  }
  if (weights[own] <= own_weight) return 0;
  const double within = sums[own] / (weights[own] - own_weight);
  return within == other ? 0 : (other - within) / std::max(within, other);
}

}  // namespace

Silhouette::Silhouette(const Dataset& data, std::uint64_t seed) : data_(data) {
  const Random random(seed, Purpose::silhouette);
  Buffer<double> luck(data.points.count());
  for (std::size_t i = 0; i < luck.size(); ++i) {
    luck[i] = data.points.weight(i) > 0 ? random.uniform(data.rows.first + i) : 0;
  }
  std::vector<Pick> picks =
      pick_highest(data, max_rows, luck, [&](RowId row) { return data.rows.first + row; });
  std::sort(picks.begin(), picks.end(), [](const Pick& a, const Pick& b) { return a.row < b.row; });
  points_ = PaddedRows(fetch(data, picks));
  mine_ = own_rows(data, picks);
  for (const RowId row : mine_) weights_.push_back(data.points.weight(row));
  weights_ = all_gather(data.ranks, weights_);
}

double Silhouette::of(std::span<const Label> labels, std::size_t clusters) const {
  std::vector<Label> sampled;
  sampled.reserve(mine_.size());
  for (const RowId row : mine_) sampled.push_back(labels[row]);
  sampled = all_gather(data_.ranks, sampled);
  std::vector<double> cluster_weights(clusters, 0);
  for (std::size_t i = 0; i < rows(); ++i) cluster_weights[sampled[i]] += weights_[i];
  if (clusters - std::count(cluster_weights.begin(), cluster_weights.end(), 0) < 2) return NAN;

  // Ranks and threads share the rows, and each row's sums run in sample order.
  const Range share = part_of(rows(), data_.ranks.size(), data_.ranks.rank());
  std::vector<double> values(share.size());
  parallel_ranges(share.size(), group, [&](Range some, std::size_t) {
    const Block block = points_.block({share.begin + some.begin, share.begin + some.end});
    Matrix sums(block.count, clusters);
    Pair pairs[group];
    double squares[group];
    for (RowId i = 0; i < block.count; ++i) pairs[i] = {i, 0};
    for (std::size_t other = 0; other < rows(); ++other) {
      kernels::distances(block, points_.block({other, other + 1}), data_.space().padded_scales(),
                         {pairs, block.count}, squares);
      for (std::size_t i = 0; i < block.count; ++i) {
        sums[i][sampled[other]] += weights_[other] * std::sqrt(squares[i]);
      }
    }
    for (std::size_t i = 0; i < block.count; ++i) {
      const std::size_t row = share.begin + some.begin + i;
      values[some.begin + i] = silhouette_of(sums[i], cluster_weights, sampled[row], weights_[row]);
    }
  });

  ExactSum totals[2];
  for (std::size_t i = 0; i < values.size(); ++i) {
    totals[0].add(values[i], weights_[share.begin + i]);
    totals[1].add(weights_[share.begin + i]);
  }
  sum_over(data_.ranks, totals);
  return quotient(totals[0].exact(), totals[1].exact());
}

}  // namespace kmeans
