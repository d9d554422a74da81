#include "cluster/seeding/seeding.hpp"

#include <string>
#include <utility>

#include "cluster/seeding/breathing.hpp"
#include "cluster/seeding/starts.hpp"
#include "core/collectives.hpp"

namespace kmeans {
namespace {

Matrix given_start(const Dataset& data, Matrix centroids) {
  together(data.ranks, [&] {
    check_centroids(centroids, data.space());
    for (std::size_t c = 0; c < centroids.count(); ++c) {
      if (data.space().project(centroids[c])) continue;
      throw Error("centroid " + std::to_string(c + 1) +
                  " is zero, so it has no direction for the cosine metric");
    }
  });
  return centroids;
}

/// With fewer distinct points than clusters, the spare centroids repeat the first and stay empty.
void pad(Matrix& centroids, std::size_t clusters) {
  const std::vector<double> first(centroids[0].begin(), centroids[0].end());
  while (centroids.count() < clusters) centroids.append(first);
}

void start(Dataset& data, const FitOptions& options, Run& run) {
  const Random random = Random(options.seed, Purpose::seeding).fork(run.state.restart);
  const std::size_t clusters = options.clusters;
  Matrix& centroids = run.state.current.centroids;
  switch (options.init) {
    case Init::automatic:
      return breathing_start(data, clusters, random, run);
    case Init::kmeans_plus_plus:
      return kmeans_plus_plus(data, clusters, random, run);
    case Init::farthest:
      return farthest_first(data, clusters, random, run);
    case Init::kmeans_parallel:
      return kmeans_parallel(data, clusters, random, run);
    case Init::random:
      centroids = random_points(data, clusters, random);
      return;
    case Init::sharding:
      centroids = slice_means(data, clusters, random);
      return;
  }
}

}  // namespace

void seed(Dataset& data, const FitOptions& options, Run& run) {
  Attempt& attempt = run.state.current;
  if (options.start) {
    attempt.centroids = given_start(data, *options.start);
  } else {
    start(data, options, run);
    if (run.stopped) return;
    pad(attempt.centroids, options.clusters);
  }
  attempt = {.seeded = true, .centroids = std::move(attempt.centroids), .previous = {}};
}

Attempt stopgap(Dataset& data, const FitOptions& options, const Attempt& unseeded) {
  Attempt attempt;
  attempt.centroids = unseeded.centroids;
  Matrix& centroids = attempt.centroids;
  centroids.resize(std::min(centroids.count(), options.clusters));
  spread(data, options.clusters, Random(options.seed, Purpose::seeding), centroids);
  pad(centroids, options.clusters);
  return attempt;
}

}  // namespace kmeans
