#include "cluster/seeding/breathing.hpp"

#include <algorithm>
#include <cmath>
#include <optional>
#include <utility>

#include "cluster/lloyd.hpp"
#include "cluster/picks.hpp"
#include "cluster/seeding/assessment.hpp"
#include "cluster/seeding/merging.hpp"
#include "cluster/seeding/sample.hpp"
#include "cluster/seeding/starts.hpp"

namespace kmeans {
namespace {

constexpr std::size_t sample_rows_per_cluster = 128;
constexpr std::size_t least_sample_rows = 8192;
constexpr double max_cycles = 32;
/// A cycle pays if it saves this share of an average cluster's inertia.
constexpr double worthwhile_gain = 0.05;
constexpr std::int64_t max_setbacks = 4;
constexpr StoppingRule settle{.max_iterations = 4, .max_changed = 0.01};

enum Stream : std::uint64_t { pilot_rows, pilot_start, sample_rows, sample_start, cycle_draws };

/// Adds up to `count` centroids, each in another cluster, halfway from its centroid to a point
/// drawn by squared distance. Two true clusters under one centroid show as much inertia or, if
/// they are small, only as much inertia for their weight; `by_variance` favours the latter.
void breathe_in(Dataset& data, const Assessment& fit, std::size_t count, bool by_variance,
                const Random& random, Matrix& centroids) {
  const std::vector<double> inertias = fit.inertia_shares(data);
  const std::vector<double> weights = fit.weight_shares(data);
  std::vector<double> favours(centroids.count());
  for (std::size_t c = 0; c < favours.size(); ++c) {
    const double variance = inertias[c] / weights[c];
    favours[c] = by_variance ? (variance * variance) * (variance * variance) / std::sqrt(weights[c])
                             : inertias[c] * inertias[c];
  }
  Buffer<double> factors(fit.labels.size());
  for (std::size_t i = 0; i < factors.size(); ++i) {
    factors[i] = fit.distances[i] / fit.inertia * favours[fit.labels[i]];
  }

  const std::vector<Pick> picks =
      draw(data, count, factors, random, [&](RowId row) { return fit.labels[row]; });
  Matrix added = fetch(data, picks);
  for (std::size_t p = 0; p < picks.size(); ++p) {
    const std::span<const double> centroid = centroids[picks[p].key];
    for (std::size_t j = 0; j < added.dimensions; ++j)
      added[p][j] = (added[p][j] + centroid[j]) / 2;
    data.space().project(added[p]);
  }
  centroids.append(added.values);
}

/// Lets too many centroids settle, merges them down to `clusters`, and lets those settle.
void breathe_out(Dataset& data, std::size_t clusters, Matrix& centroids) {
  std::vector<double> weights = refine(data, settle, centroids);
  merge_down(centroids, std::move(weights), clusters, data.space(), data.algorithm);
  refine(data, settle, centroids);
}

/// The cycles that the work budget allows. Work is nominal, rows x centroids x dimensions, since a
/// clock would make the answer depend on the machine.
std::size_t affordable_cycles(const Dataset& data, const Dataset& sample, std::size_t clusters) {
  const auto pass = [&](const Dataset& rows) {
    return static_cast<double>(rows.rows.total) * static_cast<double>(clusters) *
           static_cast<double>(rows.points.dimensions() + 8);
  };
  const double budget = 4e12 + 4 * pass(data);
  const double cycle = 2 * (settle.max_iterations + 1) * pass(sample);
  return static_cast<std::size_t>(std::min(max_cycles, budget / cycle));
}

void breathe(Dataset& data, std::size_t cycles, const Random& random, Run& run) {
  Attempt& attempt = run.state.current;
  const std::size_t clusters = attempt.centroids.count();
  const std::size_t breath = std::max<std::size_t>(3, clusters / 6);
  Assessment best(data, attempt.centroids);
  while (attempt.step < static_cast<std::int64_t>(cycles) && attempt.setbacks < max_setbacks &&
         best.inertia > 0 && std::isfinite(best.inertia) && !run.stopped) {
    Matrix centroids = attempt.centroids;
    breathe_in(data, best, breath, attempt.step % 2 == 0, random.fork(attempt.step), centroids);
    breathe_out(data, clusters, centroids);
    Assessment after(data, centroids);
    const bool paid =
        after.inertia < best.inertia * (1 - worthwhile_gain / static_cast<double>(clusters));
    attempt.setbacks = paid ? 0 : attempt.setbacks + 1;
    if (after.inertia < best.inertia) {
      attempt.centroids = std::move(centroids);
      best = std::move(after);
    }
    ++attempt.step;
    run.end_seeding_step(clusters, cycles, data.ranks);
  }
}

}  // namespace

void breathing_start(Dataset& data, std::size_t clusters, const Random& random, Run& run) {
  Attempt& attempt = run.state.current;
  if (clusters == 1) {
    attempt.centroids = random_points(data, 1, random);
    return;
  }
  const std::size_t size = std::max(sample_rows_per_cluster * clusters, least_sample_rows);
  std::optional<Sample> sample;
  if (static_cast<std::size_t>(data.rows.total) > 3 * size) {
    Matrix rough;
    spread(*Sample(data, size, random.fork(pilot_rows)), clusters, random.fork(pilot_start), rough);
    sample.emplace(data, size, Assessment(data, rough), random.fork(sample_rows));
  }
  Dataset& rows = sample ? **sample : data;
  const std::size_t cycles = affordable_cycles(data, rows, clusters);

  // The first cycle breathes in all the centroids, and a third more.
  if (attempt.step == 0) {
    Matrix& centroids = attempt.centroids;
    std::vector<double> weights =
        spread(rows, clusters + divide_up(clusters, 3), random.fork(sample_start), centroids)
            .recentre(centroids);
    if (cycles == 0) {
      merge_down(centroids, std::move(weights), clusters, data.space(), data.algorithm);
    } else {
      breathe_out(rows, clusters, centroids);
    }
    ++attempt.step;
    run.end_seeding_step(clusters, std::max<std::size_t>(cycles, 1), data.ranks);
  }
  if (cycles > 1 && !run.stopped) breathe(rows, cycles, random.fork(cycle_draws), run);
}

}  // namespace kmeans
