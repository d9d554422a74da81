// Generated data in place of an input.
#pragma once

#include <optional>
#include <vector>

#include "cli/input.hpp"
#include "cluster/blobs.hpp"
#include "cluster/matching.hpp"

namespace kmeans {

/// Declares --num-samples, --dimensions and --spread.
void declare_blobs(Options& options, BlobShape& shape);

/// Under `Io::scatter` the root generates the rows and deals them out.
Loaded load_blobs(Context& context, const BlobShape& shape, Io io);

/// How a model compares with the centres that the data came from.
struct Truth {
  Matrix centres;
  /// From centroids to centres. Unset if so many were missed that pairing would take too long.
  std::optional<std::vector<Match>> pairs;
  std::size_t missed_clusters = 0;
};

Truth measure_truth(const BlobShape& shape, const Model& model);

}  // namespace kmeans
