#pragma once

#include <cmath>
#include <span>
#include <vector>

#include "cluster/points.hpp"
#include "kernels/bounds.hpp"
#include "kernels/tile.hpp"

namespace kmeans {

/// Work done by a search, in pairs of a row and a centroid.
struct Work {
  double scored = 0;
  /// What would have been scored, had those rows seen all centroids.
  double unpruned = 0;
  /// Canonical distances, and what else the filter's doubt cost, in the same coin.
  double measured = 0;

  void operator+=(const Work& other) {
    scored += other.scored;
    unpruned += other.unpruned;
    measured += other.measured;
  }
};

/// The integer codes of one rank's points and of the current centroids, in a common frame.
class Filter {
 public:
  explicit Filter(const Points& points);

  /// Codes `centroids`, and the points too if that is due. Returns an upper bound on how far each
  /// has moved: infinity for one that is new.
  std::vector<float> set_centroids(const Matrix& centroids);

  bool holds(const Matrix& centroids) const;

  /// The points have been replaced. The frame and the centroids' codes stay.
  void forget_rows() { rows_.words = 0; }

  /// Gives up int8 if its doubt cost more than its speed saved, until there are twice the
  /// centroids.
  void review(const Work& work);

  const Points& points() const { return points_; }
  const Frame& frame() const { return frame_; }
  const Codes& rows() const { return rows_; }
  const CodedCentroids& coded_centroids() const { return coded_; }
  const PaddedRows& centroids() const { return centroids_; }
  /// 0, 1, ..., k - 1.
  std::span<const Label> all_centroids() const { return all_; }

  /// Bounds, in the frame's units, on the true distance behind a canonical one.
  float upper_bound(double distance) const {
    return static_cast<float>(std::sqrt(distance) * frame_.unit * round_outward + least_distance);
  }
  float lower_bound(double distance) const {
    return static_cast<float>(std::min(std::sqrt(distance) * frame_.unit * round_inward, 0x1p126));
  }

 private:
  void choose_frame();
  void code_rows(std::size_t clusters);

  const Points& points_;
  PaddedRows origin_;
  Frame frame_;
  Codes rows_;
  static constexpr std::size_t least_clusters_for_bytes = 128;
  std::size_t clusters_for_bytes_ = least_clusters_for_bytes;
  PaddedRows centroids_;
  CodedCentroids coded_;
  std::vector<Label> all_;
};

}  // namespace kmeans
