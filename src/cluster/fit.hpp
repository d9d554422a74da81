#pragma once

#include "cluster/dataset.hpp"
#include "cluster/run.hpp"
#include "kmeans/kmeans.hpp"

namespace kmeans {

/// Throws a `SharedError` for options that are out of range or contradict each other.
void check_options(const FitOptions& options);

/// `fit` on data that is already prepared, from wherever `run` has got to.
FitResult fit_prepared(Dataset& data, const FitOptions& options, Run& run);

}  // namespace kmeans
