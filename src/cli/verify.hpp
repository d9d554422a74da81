#pragma once

#include "kmeans/kmeans.hpp"
#include "parallel/job.hpp"

namespace kmeans {

struct Verification {
  double reference_seconds = 0;
  /// Between the two fits' centroids, after pairing.
  double max_distance = 0;
};

/// Fits all rows again on the root, with the reference algorithm and one thread. Throws a
/// `SharedError` if a single bit differs from `result`. The figures are the root's.
Verification verify(Job& job, const Shard& shard, FitOptions options, const FitResult& result);

}  // namespace kmeans
