#pragma once

#include <optional>
#include <vector>

#include "cluster/dataset.hpp"
#include "cluster/run.hpp"

namespace kmeans {

/// The fields mean what they do in `FitOptions`.
struct StoppingRule {
  std::int64_t max_iterations;
  double max_changed;
  std::optional<double> convergence_threshold = {};
};

/// Iterates the current attempt of `run` until it converges, reaches the cap or is told to stop.
/// Returns each cluster's weight in the last iteration.
std::vector<double> lloyd(Dataset& data, const StoppingRule& rule, Run& run);

/// Iterates `centroids` unobserved, as a part of seeding.
std::vector<double> refine(Dataset& data, const StoppingRule& rule, Matrix& centroids);

}  // namespace kmeans
