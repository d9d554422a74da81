#include "cluster/seeding/starts.hpp"

#include <algorithm>

#include "cluster/lloyd.hpp"
#include "cluster/picks.hpp"
#include "kernels/bounds.hpp"

namespace kmeans {
namespace {

Matrix draw_distant(Dataset& data, std::size_t count, const Coverage& coverage,
                    const Random& random) {
  return fetch(data, draw(data, count, coverage.distances(), random, by_point(data)));
}

/// From one random point, adds the centroids of `next(coverage, random)` in up to `steps` steps.
template <class Next>
void grow(Dataset& data, std::size_t clusters, std::size_t steps, const Random& random, Run& run,
          Next next) {
  Attempt& attempt = run.state.current;
  if (attempt.centroids.count() == 0) attempt.centroids = random_points(data, 1, random);
  Coverage coverage(data, attempt.centroids);
  while (attempt.step < static_cast<std::int64_t>(steps) && !run.stopped) {
    const Matrix added = next(coverage, random.fork(attempt.step));
    if (added.count() == 0) break;
    attempt.centroids.append(added.values);
    ++attempt.step;
    if (attempt.step < static_cast<std::int64_t>(steps)) coverage.add(added);
    run.end_seeding_step(clusters, steps, data.ranks);
  }
}

}  // namespace

Matrix random_points(Dataset& data, std::size_t clusters, const Random& random) {
  return fetch(data, draw(data, clusters, {}, random, by_point(data)));
}

Matrix slice_means(Dataset& data, std::size_t clusters, const Random& random) {
  Buffer<Label> slices(round_up(data.points.count(), sweep_lanes), 0);
  std::size_t slice = 0;
  for (std::size_t i = 0; i < data.points.count(); ++i) {
    while (data.rows.first + i >= part_of(data.rows.total, clusters, slice).end) ++slice;
    slices[i] = static_cast<Label>(slice);
  }
  Totals totals(data, clusters);
  totals.collect({slices.data(), data.points.count()});
  totals.merge();
  // A slice without a mean, for want of weight or of a direction, keeps this point.
  const Matrix point = random_points(data, 1, random);
  Matrix centroids(0, point.dimensions);
  for (std::size_t c = 0; c < clusters; ++c) centroids.append(point.values);
  totals.update(centroids);
  return centroids;
}

void farthest_first(Dataset& data, std::size_t clusters, const Random& random, Run& run) {
  Buffer<double> scores(data.points.count());
  grow(data, clusters, clusters - 1, random, run, [&](const Coverage& coverage, const Random&) {
    for (std::size_t i = 0; i < scores.size(); ++i) {
      scores[i] = data.points.weight(i) > 0 ? coverage.distances()[i] : 0;
    }
    return fetch(data, pick_highest(data, 1, scores, [](RowId) { return 0; }));
  });
}

void kmeans_plus_plus(Dataset& data, std::size_t clusters, const Random& random, Run& run) {
  const auto trials = 2 + static_cast<std::size_t>(portable_log(static_cast<double>(clusters)));
  grow(data, clusters, clusters - 1, random, run,
       [&](const Coverage& coverage, const Random& step) {
         const Matrix candidates = draw_distant(data, trials, coverage, step);
         Matrix best(0, candidates.dimensions);
         if (candidates.count() == 0) return best;
         const std::vector<double> gains = coverage.gains(candidates);
         best.append(candidates[std::max_element(gains.begin(), gains.end()) - gains.begin()]);
         return best;
       });
}

void kmeans_parallel(Dataset& data, std::size_t clusters, const Random& random, Run& run) {
  constexpr std::size_t rounds = 5;
  grow(data, clusters, rounds, random, run, [&](const Coverage& coverage, const Random& round) {
    return draw_distant(data, 2 * clusters, coverage, round);
  });
  if (run.stopped) return;

  Matrix& candidates = run.state.current.centroids;
  const std::vector<double> weights = Coverage(data, candidates).recentre(candidates);
  const Range mine = part_of(candidates.count(), data.ranks.size(), data.ranks.rank());
  const Points points(candidates.view().slice(mine.begin, mine.size()),
                      std::span(weights).subspan(mine.begin, mine.size()), data.space());
  Dataset weighted(points, merge(survey(points), data.ranks).columns, data.algorithm, data.ranks);
  Run inner;
  kmeans_plus_plus(weighted, clusters, random.fork(rounds), inner);
  refine(weighted, {.max_iterations = 30, .max_changed = 0}, inner.state.current.centroids);
  candidates = inner.state.current.centroids;
}

Coverage spread(Dataset& data, std::size_t clusters, const Random& random, Matrix& centroids) {
  if (centroids.count() == 0) centroids = random_points(data, 1, random);
  Coverage coverage(data, centroids);
  // Draws of one batch may land in the same cluster, so the last batches are small again.
  for (const std::size_t sixty_fourths : {1, 4, 12, 24, 36, 48, 56, 64}) {
    const std::size_t goal = divide_up(clusters * sixty_fourths, 64);
    if (goal <= centroids.count()) continue;
    const Matrix added =
        draw_distant(data, goal - centroids.count(), coverage, random.fork(sixty_fourths));
    centroids.append(added.values);
    coverage.add(added);
  }
  return coverage;
}

}  // namespace kmeans
