#pragma once

#include "cluster/dataset.hpp"
#include "cluster/run.hpp"

namespace kmeans {

/// Gives the current attempt of `run` its start, unless it is told to stop first.
void seed(Dataset& data, const FitOptions& options, Run& run);

/// A full set of centroids, made quickly, from an attempt that was stopped while seeding.
Attempt stopgap(Dataset& data, const FitOptions& options, const Attempt& unseeded);

}  // namespace kmeans
