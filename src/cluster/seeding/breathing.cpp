#include "cluster/seeding/breathing.hpp"

#include <algorithm>
#include <cmath>
#include <cstdio>
#include <optional>
#include <utility>

#include "cluster/lloyd.hpp"
#include "cluster/picks.hpp"
#include "cluster/seeding/merging.hpp"
#include "cluster/seeding/sample.hpp"
#include "cluster/seeding/starts.hpp"

namespace kmeans {
namespace {

double knob(const char* name, double value) {
  const char* s = getenv(name);
  return s ? atof(s) : value;
}

const std::size_t max_cycles = knob("CYCLES", 32);
const std::int64_t max_setbacks = knob("SETBACKS", 4);
const StoppingRule settle{.max_iterations = (int)knob("ITERS", 4), .max_changed = 0.01};

enum Stream : std::uint64_t { pilot_rows, pilot_start, sample_rows, sample_start, cycles };

/// Adds up to `count` centroids, each in another cluster and most likely in those of greatest
/// error, halfway from its centroid to a point drawn by squared distance.
void breathe_in(Dataset& data, const Assessment& errors, std::size_t count, const Random& random,
                Matrix& centroids) {
  const std::vector<double> shares = errors.inertia_shares(data);
  std::vector<double> factors(errors.labels.size());
  static const int power = knob("POWER", 2);
  for (std::size_t i = 0; i < factors.size(); ++i) {
    const double share = shares[errors.labels[i]];
    factors[i] = errors.distances[i] * (power == 0 ? 1 : power == 1 ? share : share * share);
  }

  const std::vector<Pick> picks =
      draw(data, count, factors, random, [&](RowId row) { return errors.labels[row]; });
  Matrix added = fetch(data, picks);
  static const double t = knob("HALF", 0.5);
  for (std::size_t p = 0; p < picks.size(); ++p) {
    const std::span<const double> centroid = centroids[picks[p].key];
    for (std::size_t j = 0; j < added.dimensions; ++j)
      added[p][j] = added[p][j] * t + centroid[j] * (1 - t);
    data.space().project(added[p]);
  }
  centroids.append(added.values);
}

/// The cycles that the work budget allows, counted as rows x centroids x dimensions.
std::size_t affordable_cycles(const Dataset& data, const Dataset& sample, std::size_t clusters) {
  const double per_row =
      static_cast<double>(clusters) * static_cast<double>(data.points.dimensions() + 8);
  const double budget = knob("BUDGET", 3e12) + 3 * per_row * static_cast<double>(data.rows.total);
  const double cycle = 2 * static_cast<double>(settle.max_iterations + 1) * per_row *
                       static_cast<double>(sample.rows.total);
  return static_cast<std::size_t>(std::min<double>(max_cycles, budget / cycle));
}

void breathe(Dataset& data, std::size_t cycles, const Random& random, Run& run) {
  Attempt& attempt = run.state.current;
  const std::size_t clusters = attempt.centroids.count();
  const std::size_t breath = std::max<std::size_t>(knob("MINB", 3), clusters / knob("BREATH", 6));
  Assessment errors(data, attempt.centroids);
  while (attempt.step <= static_cast<std::int64_t>(cycles) && attempt.setbacks < max_setbacks &&
         errors.inertia > 0 && std::isfinite(errors.inertia) && !run.stopped) {
    Matrix centroids = attempt.centroids;
    breathe_in(data, errors, breath, random.fork(attempt.step), centroids);
    std::vector<double> weights = refine(data, settle, centroids);
    merge_down(centroids, std::move(weights), clusters, data.space(), data.algorithm);
    refine(data, settle, centroids);
    Assessment after(data, centroids);
    if (getenv("TRACE"))
      fprintf(stderr, "cycle %ld rows %ld: %g -> %g\n", attempt.step, data.rows.total,
              errors.inertia, after.inertia);

    const bool paid =
        after.inertia < errors.inertia * (1 - knob("PAY", 0.05) / static_cast<double>(clusters));
    attempt.setbacks = paid ? 0 : attempt.setbacks + 1;
    if (after.inertia < errors.inertia) {
      attempt.centroids = std::move(centroids);
      errors = std::move(after);
    }
    ++attempt.step;
    run.end_seeding_step(clusters, cycles + 1, data.ranks);
  }
}

}  // namespace

void breathing_start(Dataset& data, std::size_t clusters, const Random& random, Run& run) {
  const std::size_t size = std::max<std::size_t>(knob("PER", 128) * clusters, knob("MINS", 8192));
  std::optional<Sample> sample;
  if (static_cast<std::size_t>(data.rows.total) > 3 * size) {
    Matrix rough;
    spread(*Sample(data, size, random.fork(pilot_rows)), clusters, random.fork(pilot_start), rough);
    sample.emplace(data, size, Assessment(data, rough), random.fork(sample_rows));
  }
  Dataset& rows = sample ? **sample : data;
  const std::size_t cycle_count = clusters == 1 ? 0 : affordable_cycles(data, rows, clusters);

  Attempt& attempt = run.state.current;
  if (attempt.step == 0) {
    spread(rows, clusters, random.fork(sample_start), attempt.centroids);
    if (cycle_count > 0) refine(rows, settle, attempt.centroids);
    ++attempt.step;
    run.end_seeding_step(clusters, cycle_count + 1, data.ranks);
  }
  if (cycle_count > 0 && !run.stopped) breathe(rows, cycle_count, random.fork(cycles), run);
}

}  // namespace kmeans
