#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>

#include "kmeans/matrix.hpp"

namespace kmeans {

inline constexpr std::size_t max_dimensions = std::size_t{1} << 20;
inline constexpr std::size_t max_clusters = std::size_t{1} << 24;
inline constexpr std::size_t max_rows_per_rank = (std::size_t{1} << 31) - 1;
/// Values and weights lie within +-`max_magnitude`, so that no square or product overflows.
inline constexpr double max_magnitude = 1e100;
/// The widest column spans zero or at least `min_span`, so that its squares do not underflow.
inline constexpr double min_span = 1e-100;

enum class Metric { euclidean, cosine };

/// How rows find their centroid. All give the same bits.
enum class Algorithm {
  automatic,  ///< vectorised, and skips what bounds prove unchanged
  brute,      ///< vectorised, the same work every iteration
  reference,  ///< plain serial loops
};

enum class Init { automatic, kmeans_plus_plus, kmeans_parallel, random, farthest, sharding };

struct FitOptions {
  std::size_t clusters = 0;
  std::uint64_t seed = 1234;
  Init init = Init::automatic;
  /// `clusters` centroids to start from, in place of `init`.
  std::optional<Matrix> start;
  std::int64_t restarts = 1;
  std::int64_t max_iterations = 300;
  /// Stop when at most this share of the weight changed cluster, and no cluster gained or lost
  /// over 1% of its own.
  double max_changed = 1e-4;
  /// In place of `max_changed`: stop when every centroid moved less than this distance.
  std::optional<double> convergence_threshold;
  Algorithm algorithm = Algorithm::automatic;
  Metric metric = Metric::euclidean;
  /// Measure distances in units of each column's standard deviation.
  bool standardize = false;
  /// Read NaN as the mean of its column. Otherwise NaN is an error.
  bool fill_missing = false;
};

}  // namespace kmeans
