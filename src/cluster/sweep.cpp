#include <algorithm>
#include <cmath>
#include <functional>
#include <utility>

#include "cluster/fit.hpp"
#include "cluster/scores.hpp"
#include "cluster/seeding/seeding.hpp"
#include "core/phase.hpp"

namespace kmeans {
namespace {

/// A fit that is worse than that of a smaller k is stuck. One that starts from the smaller fit's
/// centroids and more can only be better, so inertia never rises along a sweep.
FitResult refit_from(const Matrix& fewer, Dataset& data, FitOptions options) {
  Run run;
  run.state.current.centroids = fewer;
  run.state.current = stopgap(data, options, run.state.current);
  run.state.current.seeded = true;
  options.restarts = 1;
  return fit_prepared(data, options, run);
}

std::size_t suggest(const std::vector<Scores>& results) {
  const auto merit = [](const Scores& scores) {
    return std::isnan(scores.silhouette) ? -1 : scores.silhouette;
  };
  const auto best =
      std::max_element(results.begin(), results.end(),
                       [&](const Scores& a, const Scores& b) { return merit(a) < merit(b); });
  return best == results.end() ? 0 : best->clusters;
}

SweepResult sweep_prepared(Dataset& data, std::span<const std::size_t> clusters, FitOptions options,
                           Observer& observer) {
  const Silhouette silhouette(data, options.seed);

  Run run(observer);
  Checkpoint& state = run.state;
  while (state.swept.size() < clusters.size() && !run.stopped) {
    options.clusters = clusters[state.swept.size()];
    FitResult result = fit_prepared(data, options, run);
    if (result.stopped) break;
    if (!state.swept.empty() && result.inertia > state.swept.back().inertia) {
      result = refit_from(state.swept_centroids, data, options);
    }
    Checkpoint next;
    next.swept = std::move(state.swept);
    next.swept.push_back(timed(observer, "score", [&] { return score(data, result, silhouette); }));
    next.swept_centroids = std::move(result.model.centroids);
    state = std::move(next);
  }
  observer.save(state);
  return {state.swept, suggest(state.swept), static_cast<std::int64_t>(silhouette.rows()),
          state.swept.size() < clusters.size()};
}

}  // namespace

SweepResult sweep(const Shard& shard, std::span<const std::size_t> clusters,
                  const FitOptions& options, Ranks& ranks, Observer& observer) {
  if (clusters.empty() || std::adjacent_find(clusters.begin(), clusters.end(),
                                             std::greater_equal()) != clusters.end()) {
    throw SharedError("a sweep needs one or more values of k, in ascending order");
  }
  FitOptions current = options;
  for (const std::size_t k : {clusters.front(), clusters.back()}) {
    current.clusters = k;
    check_options(current);
  }
  SweepResult result;
  with_threads([&] {
    PreparedData data = timed(observer, "prepare",
                              [&] { return PreparedData(shard, options, clusters.back(), ranks); });
    result = sweep_prepared(*data, clusters, options, observer);
  });
  return result;
}

}  // namespace kmeans
