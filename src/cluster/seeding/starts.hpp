// The classic starts. Each gives fewer centroids than asked if it runs out of distinct points.
// Those that take a `Run` build up its current attempt, and can be stopped and resumed.
#pragma once

#include "cluster/dataset.hpp"
#include "cluster/run.hpp"
#include "cluster/seeding/coverage.hpp"
#include "core/random.hpp"

namespace kmeans {

/// Distinct points, drawn by weight.
Matrix random_points(Dataset& data, std::size_t clusters, const Random& random);

/// The means of consecutive slices of the rows.
Matrix slice_means(Dataset& data, std::size_t clusters, const Random& random);

/// Maximin: a random point, and then always the one farthest from those chosen.
void farthest_first(Dataset& data, std::size_t clusters, const Random& random, Run& run);

/// Greedy k-means++: each centroid is the best of 2 + ln k points drawn by squared distance.
void kmeans_plus_plus(Dataset& data, std::size_t clusters, const Random& random, Run& run);

/// k-means||: five rounds draw 2k candidates each, which are weighted and clustered in their turn.
void kmeans_parallel(Dataset& data, std::size_t clusters, const Random& random, Run& run);

/// Extends `centroids` to `clusters` like k-means++, but in a fixed number of batches.
Coverage spread(Dataset& data, std::size_t clusters, const Random& random, Matrix& centroids);

}  // namespace kmeans
