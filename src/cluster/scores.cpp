#include "cluster/scores.hpp"

#include <algorithm>
#include <cmath>

#include "cluster/moments.hpp"
#include "cluster/totals.hpp"
#include "core/collectives.hpp"
#include "core/fixed_point.hpp"
#include "kernels/bounds.hpp"

namespace kmeans {
namespace {

/// The clusters that labels make, whether or not the fit converged.
struct Clusters {
  Matrix means;
  std::vector<double> weights;
  /// The mean distance of a cluster's rows from its mean.
  std::vector<double> radii;
  /// The sum of the squared distances, over all clusters.
  double scatter = 0;
};

Clusters describe(Dataset& data, const FitResult& fit) {
  const std::size_t count = fit.sizes.size();
  Buffer<Label> labels(round_up(fit.labels.size(), sweep_lanes), 0);
  std::copy(fit.labels.begin(), fit.labels.end(), labels.begin());
  Totals totals(data, count);
  totals.collect({labels.data(), fit.labels.size()});
  totals.merge();
  Clusters clusters{fit.model.centroids, {}, {}};
  for (std::size_t c = 0; c < count; ++c) {
    if (totals.weight(c) > 0) totals.write_mean(c, clusters.means[c]);
  }

  Buffer<double> squares(fit.labels.size());
  data.search->measure(clusters.means, fit.labels, [&](std::span<const Hit> hits, std::size_t) {
    for (const Hit& hit : hits) squares[hit.row] = hit.distance;
  });
  std::vector<ExactSum> sums(count + 1);
  for (std::size_t i = 0; i < squares.size(); ++i) {
    sums[labels[i]].add(std::sqrt(squares[i]), data.points.weight(i));
    sums.back().add(squares[i], data.points.weight(i));
  }
  sum_over(data.ranks, sums);
  clusters.scatter = sums.back().value();

  Matrix means(0, clusters.means.dimensions);
  for (std::size_t c = 0; c < count; ++c) {
    if (totals.weight(c) == 0) continue;
    means.append(clusters.means[c]);
    clusters.weights.push_back(totals.weight(c));
    clusters.radii.push_back(sums[c].value() / totals.weight(c));
  }
  clusters.means = std::move(means);
  return clusters;
}

/// The mean over clusters of the worst (radius + other radius) / distance between the means.
double davies_bouldin(const Clusters& clusters, const Space& space) {
  const std::size_t count = clusters.means.count();
  std::vector<double> worst(count, 0);
  parallel_for(count, [&](std::size_t a, std::size_t) {
    for (std::size_t b = 0; b < count; ++b) {
      const double apart = std::sqrt(space.distance(clusters.means[a], clusters.means[b]));
      if (apart > 0) worst[a] = std::max(worst[a], (clusters.radii[a] + clusters.radii[b]) / apart);
    }
  });
  return std::accumulate(worst.begin(), worst.end(), 0.0) / static_cast<double>(count);
}

/// The scatter between the clusters over that within them, each by its degrees of freedom.
double calinski_harabasz(const Clusters& clusters, const Dataset& data) {
  const Points means(clusters.means.view(), clusters.weights, data.space());
  const std::vector<double> centre = column_means(means, single_process());
  double between = 0;
  for (std::size_t c = 0; c < means.count(); ++c) {
    between += clusters.weights[c] * data.space().distance(clusters.means[c], centre);
  }
  const auto count = static_cast<double>(means.count());
  const auto rows = static_cast<double>(data.rows.total);
  return clusters.scatter == 0 ? NAN : between * (rows - count) / (clusters.scatter * (count - 1));
}

}  // namespace

Scores score(Dataset& data, const FitResult& fit, const Silhouette& silhouette) {
  const Clusters clusters = describe(data, fit);
  if (clusters.means.count() < 2) return {fit.sizes.size(), fit.inertia, NAN, NAN, NAN};
  return {fit.sizes.size(), fit.inertia, silhouette.of(fit.labels, fit.sizes.size()),
          davies_bouldin(clusters, data.space()), calinski_harabasz(clusters, data)};
}

}  // namespace kmeans
