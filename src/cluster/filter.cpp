#include "cluster/filter.hpp"

#include <algorithm>
#include <cstring>
#include <numeric>

#include "core/random.hpp"

namespace kmeans {
namespace {

double median(std::vector<double>& values) {
  const auto middle = values.begin() + static_cast<std::ptrdiff_t>(values.size() / 2);
  std::nth_element(values.begin(), middle, values.end());
  return *middle;
}

bool same(std::span<const double> row, const double* other) {
  return std::memcmp(row.data(), other, row.size_bytes()) == 0;
}

}  // namespace

Filter::Filter(const Points& points)
    : points_(points), origin_(1, points.dimensions()), centroids_(0, points.dimensions()) {
  frame_ = {origin_[0], points.space().padded_scales()};
  if (points.count() > 0) choose_frame();
}

// Medians of a few rows, so that outliers do not matter. Any frame gives the same answers.
void Filter::choose_frame() {
  const std::size_t affordable = std::clamp<std::size_t>((1 << 16) / points_.width(), 63, 511);
  std::vector<RowId> ids(std::min(points_.count(), affordable));
  for (std::size_t i = 0; i < ids.size(); ++i) {
    const Range stratum = part_of(points_.count(), ids.size(), i);
    ids[i] = static_cast<RowId>(stratum.begin + mix(i) % stratum.size());
  }
  const Matrix sample = points_.copy(ids);
  parallel_ranges(sample.dimensions, 32, [&](Range columns, std::size_t) {
    std::vector<double> column(ids.size());
    for (std::size_t j = columns.begin; j < columns.end; ++j) {
      for (std::size_t i = 0; i < ids.size(); ++i) column[i] = sample[i][j];
      origin_[0][j] = median(column);
    }
  });
  std::vector<double> values;
  for (std::size_t i = 0; i < ids.size(); ++i) {
    const double square = points_.space().distance(sample[i], {origin_[0], sample.dimensions});
    if (square > 0) values.push_back(square);
  }
  if (!values.empty()) frame_.unit = std::ldexp(1, std::min(-std::ilogb(median(values)) / 2, 400));
}

void Filter::code_rows(std::size_t clusters) {
  // int8 halves the time of the dot products, which pays only where they dominate.
  const bool bytes =
      clusters >= clusters_for_bytes_ && points_.dimensions() >= 128 && kernels::fast_bytes();
  if (bytes) clusters_for_bytes_ = 0;  // Coding again would cost more than it could save.
  if (rows_.words != 0 && rows_.bytes == bytes) return;
  rows_.reset(points_.count(), points_.dimensions(), bytes);
  touch_pages(rows_.records.data(), rows_.records.size() * sizeof(std::int32_t));
  points_.scan([&](std::size_t first, const Block& block, std::size_t) {
    kernels::encode(frame_, block, rows_, first);
  });
}

void Filter::review(const Work& work) {
  constexpr double pairs_saved_per_distance = 40;
  if (rows_.bytes && work.measured * pairs_saved_per_distance > work.scored) {
    clusters_for_bytes_ = std::max(2 * all_.size(), least_clusters_for_bytes);
  }
}

bool Filter::holds(const Matrix& centroids) const {
  return centroids.count() == all_.size() && std::all_of(all_.begin(), all_.end(), [&](Label c) {
           return same(centroids[c], centroids_[c]);
         });
}

std::vector<float> Filter::set_centroids(const Matrix& centroids) {
  const std::size_t count = centroids.count();
  const std::size_t dimensions = centroids.dimensions;
  code_rows(count);
  const std::size_t known = centroids_.count();
  centroids_.resize(count);
  all_.resize(count);
  std::iota(all_.begin(), all_.end(), 0);
  const bool recode = count != known || coded_.codes.bytes != rows_.bytes;
  if (recode) coded_.codes.reset(count, dimensions, rows_.bytes);
  coded_.count = count;
  std::vector<float> moves(std::min(count, known), 0);
  moves.resize(count, INFINITY);

  parallel_ranges(count, divide_up(1 << 14, points_.width()), [&](Range some, std::size_t) {
    bool moved = false;
    for (std::size_t c = some.begin; c < some.end; ++c) {
      const std::span<double> old(centroids_[c], dimensions);
      if (same(centroids[c], old.data())) continue;
      moved = true;
      if (c < known) moves[c] = upper_bound(points_.space().distance(old, centroids[c]));
      std::copy(centroids[c].begin(), centroids[c].end(), old.begin());
    }
    if (moved || recode) kernels::encode(frame_, centroids_.block(some), coded_.codes, some.begin);
  });
  kernels::tabulate(coded_);
  return moves;
}

}  // namespace kmeans
