#pragma once

#include "cluster/dataset.hpp"
#include "cluster/run.hpp"
#include "core/random.hpp"

namespace kmeans {

/// The default start, built up in the current attempt of `run`. On a sample, it spreads centroids
/// out, and then in each cycle adds some where the error is greatest and merges those that matter
/// least, after Fritzke's breathing k-means. docs/seeding.md has the method and its figures.
void breathing_start(Dataset& data, std::size_t clusters, const Random& random, Run& run);

}  // namespace kmeans
