#pragma once

#include <cstdint>
#include <memory>
#include <vector>

#include "cluster/points.hpp"
#include "cluster/search.hpp"
#include "cluster/survey.hpp"
#include "core/collectives.hpp"

namespace kmeans {

/// The points of all ranks, as one of them sees it. Ranks construct it together.
class Dataset {
 public:
  /// `extents` covers the columns of all ranks' points.
  Dataset(const Points& mine, std::vector<Extent> extents, Algorithm method, Ranks& job);
  Dataset(const Dataset&) = delete;
  Dataset& operator=(const Dataset&) = delete;

  const Space& space() const { return points.space(); }
  /// Every weight is 1, on all ranks.
  bool unweighted() const { return weights.least == 1 && weights.greatest == 1; }

  const Points points;
  const std::vector<Extent> columns;
  const Algorithm algorithm;
  Ranks& ranks;
  const Placement rows;
  const Extent weights;
  std::unique_ptr<Search> search;
};

/// Checks a job's input, and owns the space and data set that its options make of it.
class PreparedData {
 public:
  PreparedData(const Shard& shard, const FitOptions& options, std::size_t most_clusters,
               Ranks& ranks);
  PreparedData(PreparedData&&) = delete;

  Dataset& operator*() { return *dataset_; }

 private:
  Space space_;
  std::unique_ptr<Dataset> dataset_;
};

/// Throws an `Error` unless `centroids` are in range and as wide as the space.
void check_centroids(const Matrix& centroids, const Space& space);

}  // namespace kmeans
