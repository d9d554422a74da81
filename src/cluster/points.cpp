#include "cluster/points.hpp"

#include <cmath>
#include <utility>

namespace kmeans {

PaddedRows::PaddedRows(const Matrix& rows) : PaddedRows(rows.count(), rows.dimensions) {
  for (std::size_t i = 0; i < rows.count(); ++i)
    std::copy(rows[i].begin(), rows[i].end(), (*this)[i]);
}

Space::Space(std::size_t dimensions, Metric metric, std::vector<double> scales,
             std::vector<double> fills)
    : dimensions_(dimensions),
      metric_(metric),
      scales_(std::move(scales)),
      fills_(std::move(fills)),
      padded_scales_(1, dimensions) {
  std::copy(scales_.begin(), scales_.end(), padded_scales_[0]);
}

bool Space::project(std::span<double> mean) const {
  if (metric_ != Metric::cosine) return true;
  const double square =
      canonical_sum_of_squares(dimensions_, [&](std::size_t j) { return mean[j]; });
  if (square < least_squared_norm) return false;
  const double norm = std::sqrt(square);
  for (double& value : mean) value /= norm;
  return true;
}

Points::Points(RowsView points, std::span<const double> weights, const Space& space)
    : space_(&space), source_{points}, count_(points.count), weights_(weights) {}

Points::Points(const Shard& shard, const Space& space) : Points(shard.rows, shard.weights, space) {
  source_.fills = space.fills().empty() ? nullptr : space.fills().data();
  source_.normalize = space.metric() == Metric::cosine;
}

Points Points::select(std::span<const RowId> selection, std::span<const double> weights) const {
  Points selected = *this;
  selected.source_.selection = selection.data();
  selected.count_ = selection.size();
  selected.weights_ = weights;
  return selected;
}

Matrix Points::copy(std::span<const RowId> ids) const {
  Matrix points(ids.size(), dimensions());
  for_each_block(ids, [&](std::size_t offset, const Block& block) {
    for (std::size_t i = 0; i < block.count; ++i) {
      std::copy_n(block[i], dimensions(), points[offset + i].begin());
    }
  });
  return points;
}

}  // namespace kmeans
