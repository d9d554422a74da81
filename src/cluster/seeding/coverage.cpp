#include "cluster/seeding/coverage.hpp"

#include <cmath>

#include "core/fixed_point.hpp"

namespace kmeans {

Coverage::Coverage(Dataset& data, const Matrix& centroids)
    : data_(data), distances_(data.points.count(), INFINITY) {
  add(centroids);
}

void Coverage::add(const Matrix& centroids) {
  const double negligible = data_.space().negligible();
  const auto lower = [&](std::span<const Hit> hits, std::size_t) {
    for (const Hit& hit : hits) {
      distances_[hit.row] =
          hit.distance < negligible ? 0 : std::min(distances_[hit.row], hit.distance);
    }
  };
  // One centroid is closer to few points, so most need not be touched.
  if (centroids.count() == 1) data_.search->closer(centroids, distances_, lower);
  if (centroids.count() > 1)
    data_.search->measure(centroids, data_.search->assign(centroids), lower);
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
