// Exact k-means: the same bits on any number of ranks or threads and any instruction set.
#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <optional>
#include <span>
#include <vector>

#include "kmeans/error.hpp"
#include "kmeans/matrix.hpp"
#include "kmeans/observer.hpp"
#include "kmeans/options.hpp"
#include "kmeans/ranks.hpp"
#include "kmeans/runtime.hpp"

namespace kmeans {

using Label = std::int32_t;

/// This rank's rows, possibly none. The data set is all ranks' rows in rank order.
struct Shard {
  RowsView rows;
  /// One a row, or empty if every row weighs 1.
  std::span<const double> weights = {};
};

/// All that it takes to label a row.
struct Model {
  /// In the input's units; of length 1 under the cosine metric.
  Matrix centroids;
  Metric metric = Metric::euclidean;
  /// 1/sigma of each column; empty unless standardised.
  std::vector<double> scales = {};
  /// What stands in for NaN in each column; empty unless missing values are filled.
  std::vector<double> fills = {};
  bool operator==(const Model&) const = default;
};

/// The same on every rank, but for the labels.
struct FitResult {
  Model model;
  /// Of this rank's rows.
  std::vector<Label> labels;
  /// Rows in each cluster.
  std::vector<std::int64_t> sizes;
  double inertia = 0;
  std::int64_t iterations = 0;
  bool converged = false;
  /// The observer asked to stop. The centroids are usable, and the labels are theirs.
  bool stopped = false;
  /// Set if there are fewer distinct points than clusters.
  std::optional<std::size_t> distinct_points;
};

/// Clusters the rows of all ranks, which call it together. Bad input throws `SharedError`.
/// The observer sees the phases "prepare", "seed", "iterate" and "label", with others inside.
FitResult fit(const Shard& shard, const FitOptions& options, Ranks& ranks = single_process(),
              Observer& observer = no_observer());

/// Labels rows with a model, a block at a time, and keeps exact totals over the blocks.
class Predictor {
 public:
  struct Block {
    std::vector<Label> labels;
    /// From each row to its centroid; not squared.
    std::vector<double> distances;
  };
  struct Totals {
    std::vector<std::int64_t> sizes;
    double inertia = 0;
  };

  explicit Predictor(Model model, Algorithm algorithm = Algorithm::automatic);
  ~Predictor();

  /// Involves no other rank. Bad input throws `Error`.
  Block label(const Shard& block);

  /// Over all blocks of all ranks, which call it together.
  Totals totals(Ranks& ranks = single_process()) const;

 private:
  struct State;
  std::unique_ptr<State> state_;
};

struct SweepResult {
  /// One for each k that was finished.
  std::vector<Scores> results;
  /// The k with the best silhouette.
  std::size_t suggested_clusters = 0;
  /// The rows that the silhouette was measured on: a sample, if fewer than all.
  std::int64_t silhouette_rows = 0;
  bool stopped = false;
};

/// Fits and scores each of the ascending `clusters`; `options.clusters` is not read.
SweepResult sweep(const Shard& shard, std::span<const std::size_t> clusters,
                  const FitOptions& options, Ranks& ranks = single_process(),
                  Observer& observer = no_observer());

}  // namespace kmeans
