#include "cluster/seeding/coverage.hpp"

#include <cmath>

#include "cluster/totals.hpp"
#include "core/fixed_point.hpp"
#include "kernels/bounds.hpp"

namespace kmeans {

Coverage::Coverage(Dataset& data, const Matrix& centroids)
    : data_(data),
      labels_(round_up(data.points.count(), sweep_lanes), 0),
      distances_(data.points.count(), INFINITY) {
  add(centroids);
}

void Coverage::add(const Matrix& centroids) {
  const double negligible = data_.space().negligible();
  const auto lower = [&](std::span<const Hit> hits, std::size_t) {
    for (const Hit& hit : hits) {
      if (hit.distance >= distances_[hit.row]) continue;
      labels_[hit.row] = added_ + hit.centroid;
      distances_[hit.row] = hit.distance < negligible ? 0 : hit.distance;
    }
  };
  // One centroid is closer to few points, so most need not be touched.
  if (centroids.count() == 1) {
    data_.search->closer(centroids, distances_, lower);
  } else if (centroids.count() > 1) {
    data_.search->measure(centroids, data_.search->assign(centroids), lower);
  }
  added_ += static_cast<Label>(centroids.count());
}

std::vector<double> Coverage::recentre(Matrix& centroids) const {
  Totals totals(data_, centroids.count());
  totals.collect({labels_.data(), distances_.size()});
  totals.merge();
  totals.update(centroids);
  return totals.weights();
}

std::vector<double> Coverage::gains(const Matrix& candidates) const {
  const std::size_t count = candidates.count();
  std::vector<ExactSum> sums(thread_count() * count);
  data_.search->closer(candidates, distances_, [&](std::span<const Hit> hits, std::size_t thread) {
    for (const Hit& hit : hits) {
      sums[thread * count + hit.centroid].add(distances_[hit.row] - hit.distance,
                                              data_.points.weight(hit.row));
    }
  });
  for (std::size_t i = count; i < sums.size(); ++i) sums[i % count] += sums[i];
  sum_over(data_.ranks, std::span(sums).first(count));
  std::vector<double> gains(count);
  for (std::size_t c = 0; c < count; ++c) gains[c] = sums[c].value();
  return gains;
}

}  // namespace kmeans
