#pragma once

#include <functional>
#include <memory>
#include <span>
#include <vector>

#include "cluster/points.hpp"

namespace kmeans {

/// A point, a centroid and their canonical distance.
struct Hit {
  RowId row;
  Label centroid;
  double distance;
};

/// Finds the centroids of one rank's points. Every implementation gives the same answers.
class Search {
 public:
  using HitVisitor = std::function<void(std::span<const Hit> hits, std::size_t thread)>;

  virtual ~Search() = default;

  /// Forgets what it knows of the points, which have been replaced by others like them.
  virtual void reload() = 0;

  /// Each point's centroid: the least canonical distance, ties to the lowest index. The labels
  /// last until the next call, and are padded for the sweeps of `kernels/bounds.hpp`.
  virtual std::span<const Label> assign(const Matrix& centroids) = 0;

  /// For points that are themselves the two or more `centroids`: each one's nearest other.
  virtual std::vector<Label> neighbours(const Matrix& centroids) = 0;

  /// Visits every point with its centroid in `labels`, in blocks of consecutive points.
  virtual void measure(const Matrix& centroids, std::span<const Label> labels,
                       const HitVisitor& visit) = 0;

  /// Visits every point and centroid that are nearer than that point's entry in `distances`.
  /// One call has all the hits of a point.
  virtual void closer(const Matrix& centroids, std::span<const double> distances,
                      const HitVisitor& visit) = 0;
};

/// `points` must outlive the search.
std::unique_ptr<Search> make_search(const Points& points, Algorithm algorithm);

}  // namespace kmeans
