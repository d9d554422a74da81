#pragma once

#include "cluster/dataset.hpp"
#include "cluster/silhouette.hpp"

namespace kmeans {

/// How good the clusters of `fit` are. Means and sums are weighted.
Scores score(Dataset& data, const FitResult& fit, const Silhouette& silhouette);

}  // namespace kmeans
