#pragma once

#include <algorithm>
#include <cstddef>
#include <numeric>
#include <span>
#include <vector>

#include "core/buffer.hpp"
#include "core/threads.hpp"
#include "kernels/rows.hpp"
#include "kmeans/kmeans.hpp"

namespace kmeans {

/// Rows of doubles in the kernels' padded layout.
class PaddedRows {
 public:
  PaddedRows() = default;
  explicit PaddedRows(const Matrix& rows);
  /// All zero.
  PaddedRows(std::size_t count, std::size_t dimensions)
      : width_(padded_width(dimensions)), values_(count * width_, 0.0) {}

  std::size_t count() const { return values_.size() / width_; }
  void resize(std::size_t count) { values_.resize(count * width_, 0.0); }
  double* operator[](std::size_t i) { return values_.data() + i * width_; }
  const double* operator[](std::size_t i) const { return values_.data() + i * width_; }
  Block block(Range rows) const { return {(*this)[rows.begin], rows.size(), width_}; }
  Block block() const { return block({0, count()}); }

 private:
  std::size_t width_ = canonical_lanes;
  Buffer<double> values_;
};

/// How stored rows become points, and how far apart points are.
class Space {
 public:
  Space(std::size_t dimensions, Metric metric, std::vector<double> scales = {},
        std::vector<double> fills = {});

  std::size_t dimensions() const { return dimensions_; }
  Metric metric() const { return metric_; }
  const std::vector<double>& scales() const { return scales_; }
  const std::vector<double>& fills() const { return fills_; }
  /// For the kernels: null if there are none.
  const double* padded_scales() const { return scales_.empty() ? nullptr : padded_scales_[0]; }

  double distance(std::span<const double> a, std::span<const double> b) const {
    return canonical_distance(a, b, scales_);
  }
  /// Squared distances below this count as zero: unit vectors differ that much by rounding alone.
  double negligible() const { return metric_ == Metric::cosine ? 0x1p-90 : 0; }
  /// Makes a mean a centroid. Under cosine that gives it length 1, and fails if it is zero.
  bool project(std::span<double> mean) const;

 private:
  std::size_t dimensions_;
  Metric metric_;
  std::vector<double> scales_;
  std::vector<double> fills_;
  PaddedRows padded_scales_;
};

/// One rank's rows as points of a space. The rows stay in their own type and are widened on use.
/// It owns none of what it is given.
class Points {
 public:
  Points(const Shard& shard, const Space& space);
  /// Points that are already in the space, such as centroids.
  Points(RowsView points, std::span<const double> weights, const Space& space);

  /// The stored rows `selection` alone, with new weights.
  Points select(std::span<const RowId> selection, std::span<const double> weights) const;

  std::size_t count() const { return count_; }
  std::size_t dimensions() const { return space_->dimensions(); }
  std::size_t width() const { return padded_width(dimensions()); }
  const Space& space() const { return *space_; }
  const Widening& source() const { return source_; }
  /// Empty if all are 1.
  std::span<const double> weights() const { return weights_; }
  double weight(std::size_t i) const { return weights_.empty() ? 1 : weights_[i]; }

  /// Calls `visit(offset, block)` on the points `ids`, a cache-sized block at a time.
  template <class Visit>
  void for_each_block(std::span<const RowId> ids, Visit visit) const {
    const std::size_t most = std::min(ids.size(), block_rows());
    Buffer<double> values(most * width());
    for (std::size_t offset = 0; offset < ids.size(); offset += most) {
      const std::size_t count = std::min(most, ids.size() - offset);
      kernels::widen(source_, ids.subspan(offset), count, values.data());
      visit(offset, Block{values.data(), count, width()});
    }
  }

  /// Calls `visit(first, block, thread)` on all points, from all threads.
  template <class Visit>
  void scan(Visit visit) const {
    parallel_ranges(count_, 32 * block_rows(), [&](Range rows, std::size_t thread) {
      std::vector<RowId> ids(rows.size());
      std::iota(ids.begin(), ids.end(), static_cast<RowId>(rows.begin));
      for_each_block(ids, [&](std::size_t offset, const Block& block) {
        visit(rows.begin + offset, block, thread);
      });
    });
  }

  /// The points `ids`.
  Matrix copy(std::span<const RowId> ids) const;

  static constexpr std::size_t max_block_rows = 128;

 private:
  std::size_t block_rows() const {
    return std::clamp<std::size_t>(2048 / width(), 2, max_block_rows);
  }

  const Space* space_;
  Widening source_;
  std::size_t count_;
  std::span<const double> weights_;
};

}  // namespace kmeans
