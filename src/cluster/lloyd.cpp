#include "cluster/lloyd.hpp"

#include <cmath>
#include <string>
#include <utility>

#include "cluster/picks.hpp"
#include "core/collectives.hpp"
#include "core/phase.hpp"

namespace kmeans {
namespace {

/// Each empty cluster, in order, takes the point farthest from its own updated centroid. Returns
/// whether any found one.
bool relocate_empty(Dataset& data, const Totals& totals, std::span<const Label> labels,
                    Matrix& centroids) {
  std::vector<std::size_t> empty;
  for (std::size_t c = 0; c < centroids.count(); ++c) {
    if (totals.weight(c) == 0) empty.push_back(c);
  }
  if (empty.empty()) return false;

  Buffer<double> distances(labels.size());
  data.search->measure(centroids, labels, [&](std::span<const Hit> hits, std::size_t) {
    for (const Hit& hit : hits) {
      const bool eligible =
          data.points.weight(hit.row) > 0 && hit.distance >= data.space().negligible();
      distances[hit.row] = eligible ? hit.distance : 0;
    }
  });
  const Matrix points = fetch(data, pick_highest(data, empty.size(), distances, by_point(data)));
  for (std::size_t i = 0; i < points.count(); ++i) {
    std::copy(points[i].begin(), points[i].end(), centroids[empty[i]].begin());
  }
  return points.count() > 0;
}

double longest_move(const Space& space, const Attempt& attempt) {
  std::vector<double> squares(attempt.centroids.count());
  parallel_ranges(squares.size(), divide_up(1 << 14, space.dimensions()),
                  [&](Range some, std::size_t) {
                    for (std::size_t c = some.begin; c < some.end; ++c) {
                      squares[c] = space.distance(attempt.previous[c], attempt.centroids[c]);
                    }
                  });
  return std::sqrt(*std::max_element(squares.begin(), squares.end()));
}

}  // namespace

std::vector<double> lloyd(Dataset& data, const StoppingRule& rule, Run& run) {
  Attempt& attempt = run.state.current;
  const std::size_t clusters = attempt.centroids.count();
  Totals totals(data, clusters);
  std::span<const Label> labels;

  const auto assign_and_merge = [&](const Matrix& centroids, Signals signals) {
    const std::string failure = failure_of([&] {
      labels = timed(run.observer, "assign", [&] { return data.search->assign(centroids); });
      timed(run.observer, "accumulate", [&] { totals.collect(labels); });
    });
    signals.failed = !failure.empty();
    signals = timed(run.observer, "merge", [&] { return totals.merge(signals); });
    if (signals.failed > 0) agree(data.ranks, failure);
    return signals;
  };

  const auto unfinished = [&] { return !attempt.converged && attempt.step < rule.max_iterations; };
  if (attempt.step > 0 && unfinished()) assign_and_merge(attempt.previous, {});  // Resumed.
  while (unfinished() && !run.stopped) {
    const Signals signals = assign_and_merge(attempt.centroids, run.signals());
    const Phase phase(run.observer, "update");
    attempt.previous = attempt.centroids;
    totals.update(attempt.centroids);
    const bool relocated = relocate_empty(data, totals, labels, attempt.centroids);
    const double move = longest_move(data.space(), attempt);
    const bool settled = rule.convergence_threshold ? move < *rule.convergence_threshold
                                                    : totals.settled(rule.max_changed);
    attempt.converged = settled && !relocated;
    ++attempt.step;
    run.end_step({.clusters = clusters,
                  .steps = rule.max_iterations,
                  .changed_rows = totals.changed_rows(),
                  .longest_move = move},
                 signals);
  }
  return totals.weights();
}

std::vector<double> refine(Dataset& data, const StoppingRule& rule, Matrix& centroids) {
  Run run;
  run.state.current.centroids = std::move(centroids);
  std::vector<double> weights = lloyd(data, rule, run);
  centroids = std::move(run.state.current.centroids);
  return weights;
}

}  // namespace kmeans
