#include "cluster/fit.hpp"

#include <algorithm>
#include <string>

#include "cluster/lloyd.hpp"
#include "cluster/seeding/seeding.hpp"
#include "cluster/tally.hpp"
#include "core/collectives.hpp"
#include "core/phase.hpp"

namespace kmeans {
namespace {

/// The labels and inertia of an attempt's centroids.
FitResult conclude(Dataset& data, const Attempt& attempt, Observer& observer) {
  const Phase phase(observer, "label");
  const Space& space = data.space();
  FitResult result;
  Tally tally(attempt.centroids.count());
  together(data.ranks, [&] {
    const std::span<const Label> labels = tally.add(data.points, *data.search, attempt.centroids);
    result.labels.assign(labels.begin(), labels.end());
    result.model = {attempt.centroids, space.metric(), space.scales(), space.fills()};
  });
  auto [sizes, inertia] = tally.totals(data.ranks);
  const std::size_t used = sizes.size() - std::count(sizes.begin(), sizes.end(), 0);
  const double rounding =
      space.negligible() * data.weights.greatest * static_cast<double>(data.rows.total);
  if (used < sizes.size() && inertia <= rounding) result.distinct_points = used;
  result.sizes = std::move(sizes);
  result.inertia = inertia;
  result.iterations = attempt.step;
  result.converged = attempt.converged;
  return result;
}

}  // namespace

void check_options(const FitOptions& options) {
  const auto require = [](bool holds, const std::string& rule) {
    if (!holds) throw SharedError(rule);
  };
  require(options.clusters >= 1 && options.clusters <= max_clusters,
          "k must be from 1 to " + std::to_string(max_clusters));
  require(options.restarts >= 1, "the number of restarts must be at least 1");
  require(options.max_iterations >= 0, "the iteration cap must not be negative");
  require(options.max_changed >= 0 && options.max_changed <= 1,
          "the share of rows that may change must be from 0 to 1");
  require(options.convergence_threshold.value_or(0) >= 0,
          "the convergence threshold must not be negative");
  require(!(options.standardize && options.metric == Metric::cosine),
          "standardising and the cosine metric cannot be combined; choose one");
  if (options.start) {
    require(options.start->count() == options.clusters,
            "the start has " + std::to_string(options.start->count()) +
                " centroids, but k=" + std::to_string(options.clusters));
  }
}

FitResult fit_prepared(Dataset& data, const FitOptions& options, Run& run) {
  const StoppingRule rule{options.max_iterations, options.max_changed,
                          options.convergence_threshold};
  const bool one_start = options.start || options.init == Init::sharding;
  const std::int64_t last_restart = one_start ? 0 : options.restarts - 1;
  Checkpoint& state = run.state;
  FitResult result;
  for (;; ++state.restart, state.current = {}) {
    if (!state.current.seeded) timed(run.observer, "seed", [&] { seed(data, options, run); });
    if (!run.stopped) timed(run.observer, "iterate", [&] { lloyd(data, rule, run); });
    result = state.current.seeded
                 ? conclude(data, state.current, run.observer)
                 : conclude(data, stopgap(data, options, state.current), run.observer);
    if (run.stopped || state.restart >= last_restart) break;
    if (state.restart == 0 || result.inertia < state.best_inertia) {
      state.best = state.current;
      state.best_inertia = result.inertia;
    }
  }
  const bool finished = state.restart >= last_restart && state.current.seeded &&
                        (state.current.converged || state.current.step >= rule.max_iterations);
  if (state.restart > 0 && state.best_inertia <= result.inertia) {
    result = conclude(data, state.best, run.observer);
  }
  result.stopped = !finished;
  result.converged = result.converged && finished;
  return result;
}

FitResult fit(const Shard& shard, const FitOptions& options, Ranks& ranks, Observer& observer) {
  check_options(options);
  FitResult result;
  with_threads([&] {
    PreparedData data = timed(
        observer, "prepare", [&] { return PreparedData(shard, options, options.clusters, ranks); });
    Run run(observer);
    result = fit_prepared(*data, options, run);
    if (!run.stopped) observer.save(run.state);
  });
  return result;
}

}  // namespace kmeans
