#include "cluster/seeding/assessment.hpp"

#include <algorithm>
#include <numeric>

#include "cluster/tally.hpp"

namespace kmeans {
namespace {

/// Sums `part(row)` by cluster, in integers so that the order does not matter. No part is negative,
/// and all add up to at most 1.
template <class Part>
std::vector<double> shares(const Assessment& fit, Ranks& ranks, Part part) {
  std::vector<std::int64_t> sums(fit.clusters, 0);
  for (std::size_t i = 0; i < fit.labels.size(); ++i) {
    sums[fit.labels[i]] += static_cast<std::int64_t>(part(i) * 0x1p61);
  }
  ranks.sum(sums);
  const auto total =
      static_cast<double>(std::accumulate(sums.begin(), sums.end(), std::int64_t{1}));
  std::vector<double> found(sums.size());
  for (std::size_t c = 0; c < sums.size(); ++c) found[c] = static_cast<double>(sums[c] + 1) / total;
  return found;
}

}  // namespace

Assessment::Assessment(Dataset& data, const Matrix& centroids)
    : clusters(centroids.count()), labels(data.points.count()), distances(data.points.count()) {
  Tally tally(clusters);
  const std::span<const Label> found = tally.add(data.points, *data.search, centroids, distances);
  std::copy(found.begin(), found.end(), labels.begin());
  inertia = tally.totals(data.ranks).inertia;
}

std::vector<double> Assessment::weight_shares(const Dataset& data) const {
  const double most = data.weights.greatest * static_cast<double>(data.rows.total);
  return shares(*this, data.ranks, [&](std::size_t i) { return data.points.weight(i) / most; });
}

std::vector<double> Assessment::inertia_shares(const Dataset& data) const {
  return shares(*this, data.ranks,
                [&](std::size_t i) { return data.points.weight(i) * distances[i] / inertia; });
}

}  // namespace kmeans
