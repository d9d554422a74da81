#include "cluster/tally.hpp"

namespace kmeans {

std::span<const Label> Tally::add(const Points& points, Search& search, const Matrix& centroids,
                                  std::span<double> distances) {
  const std::span<const Label> labels = search.assign(centroids);
  std::vector<Tally> parts(thread_count(), Tally(0));
  search.measure(centroids, labels, [&](std::span<const Hit> hits, std::size_t thread) {
    Tally& part = parts[thread];
    part.sizes_.resize(sizes_.size());
    for (const Hit& hit : hits) {
      ++part.sizes_[hit.centroid];
      part.inertia_.add(hit.distance, points.weight(hit.row));
      if (!distances.empty()) distances[hit.row] = hit.distance;
    }
  });
  for (const Tally& part : parts) {
    inertia_ += part.inertia_;
    for (std::size_t c = 0; c < part.sizes_.size(); ++c) sizes_[c] += part.sizes_[c];
  }
  return labels;
}

Predictor::Totals Tally::totals(Ranks& ranks) const {
  Tally all = *this;
  ranks.sum(all.sizes_);
  sum_over(ranks, {&all.inertia_, 1});
  return {all.sizes_, all.inertia_.value()};
}

}  // namespace kmeans
