#pragma once

#include <vector>

#include "cluster/points.hpp"

namespace kmeans {

/// Merges the neighbouring clusters whose union adds least to the inertia (Ward's criterion) until
/// `clusters` are left.
void merge_down(Matrix& centroids, std::vector<double> weights, std::size_t clusters,
                const Space& space, Algorithm algorithm);

}  // namespace kmeans
