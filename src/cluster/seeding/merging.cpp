#include "cluster/seeding/merging.hpp"

#include <algorithm>
#include <tuple>

#include "cluster/search.hpp"

namespace kmeans {
namespace {

struct Merger {
  double cost;
  std::size_t kept;
  std::size_t dropped;
};

/// Each cluster with its nearest neighbour, the cheapest first.
std::vector<Merger> mergers(const Matrix& centroids, const std::vector<double>& weights,
                            const Space& space, Algorithm algorithm) {
  const Points points(centroids.view(), {}, space);
  const std::vector<Label> neighbours = make_search(points, algorithm)->neighbours(centroids);
  std::vector<Merger> found;
  for (std::size_t a = 0; a < centroids.count(); ++a) {
    const std::size_t b = neighbours[a];
    if (b < a && static_cast<std::size_t>(neighbours[b]) == a) continue;
    const double reduced =
        weights[a] == 0 ? 0 : weights[a] / (weights[a] + weights[b]) * weights[b];
    const double cost = reduced * space.distance(centroids[a], centroids[b]);
    found.push_back(weights[a] > weights[b] ? Merger{cost, a, b} : Merger{cost, b, a});
  }
  std::sort(found.begin(), found.end(), [](const Merger& x, const Merger& y) {
    return std::tie(x.cost, x.kept, x.dropped) < std::tie(y.cost, y.kept, y.dropped);
  });
  return found;
}

}  // namespace

void merge_down(Matrix& centroids, std::vector<double> weights, std::size_t clusters,
                const Space& space, Algorithm algorithm) {
  while (centroids.count() > clusters) {
    // A merger changes the cost of others with the same cluster; those wait for the next round.
    enum Fate { untouched, grown, gone };
    std::vector<Fate> fates(centroids.count(), untouched);
    std::vector<Merger> cheapest = mergers(centroids, weights, space, algorithm);
    cheapest.resize(std::min(cheapest.size(), centroids.count() - clusters));
    for (const auto [cost, kept, dropped] : cheapest) {
      if (fates[kept] != untouched || fates[dropped] != untouched) continue;
      fates[kept] = grown;
      fates[dropped] = gone;
      if (weights[dropped] == 0) continue;
      weights[kept] += weights[dropped];
      std::vector<double> mean(centroids[kept].begin(), centroids[kept].end());
      for (std::size_t j = 0; j < mean.size(); ++j) {
        mean[j] += (centroids[dropped][j] - mean[j]) * (weights[dropped] / weights[kept]);
      }
      if (space.project(mean)) std::copy(mean.begin(), mean.end(), centroids[kept].begin());
    }

    // Gaps are filled from the end, so that most centroids keep their index and rows their bounds.
    for (std::size_t c = fates.size(); c-- > 0;) {
      if (fates[c] != gone) continue;
      const std::size_t last = weights.size() - 1;
      if (c != last)
        std::copy_n(centroids[last].begin(), centroids.dimensions, centroids[c].begin());
      weights[c] = weights[last];
      weights.pop_back();
    }
    centroids.resize(weights.size());
  }
}

}  // namespace kmeans
