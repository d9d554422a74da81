#include "cluster/dataset.hpp"

#include <cmath>
#include <string>
#include <utility>

#include "cluster/moments.hpp"
#include "core/collectives.hpp"

namespace kmeans {
namespace {

Extent extent_of_weights(const Points& points, Ranks& ranks) {
  const Space line(1, Metric::euclidean);
  const double one = 1;
  const std::span<const double> weights =
      points.weights().empty() ? std::span(&one, points.count() == 0 ? 0 : 1) : points.weights();
  const Points column({weights.data(), Element::float64, weights.size(), 1}, {}, line);
  return merge(survey(column), ranks).columns.front();
}

void check_shape(const Shard& shard, std::size_t clusters, const Placement& rows, Ranks& ranks) {
  const std::size_t dimensions = shard.rows.dimensions;
  const std::size_t first_width = all_gather(ranks, std::vector{dimensions}).front();
  together(ranks, [&] {
    if (dimensions != first_width) throw Error("the ranks' rows differ in width");
    if (dimensions == 0 || dimensions > max_dimensions) {
      throw Error("rows must have 1 to " + std::to_string(max_dimensions) + " columns, not " +
                  std::to_string(dimensions));
    }
    if (shard.rows.count > max_rows_per_rank) {
      throw Error("a rank holds at most " + std::to_string(max_rows_per_rank) +
                  " rows; use more ranks");
    }
    if (clusters > static_cast<std::uint64_t>(rows.total)) {
      throw Error("cannot make k=" + std::to_string(clusters) + " clusters from " +
                  std::to_string(rows.total) + (rows.total == 1 ? " row" : " rows") + "; lower k");
    }
    check_weights(shard, rows.first);
  });
}

void check_span(const Survey& survey) {
  double widest = 0;
  for (const Extent& column : survey.columns)
    widest = std::max(widest, column.greatest - column.least);
  if (widest > 0 && widest < min_span) {
    throw SharedError(
        "every column spans less than 1e-100, too little to square; rescale the data");
  }
}

std::vector<double> fills_of(const Points& points, Ranks& ranks) {
  std::vector<double> means = column_means(points, ranks);
  for (std::size_t j = 0; j < means.size(); ++j) {
    if (!std::isnan(means[j])) continue;
    throw SharedError("column " + std::to_string(j + 1) +
                      " has no values to take a mean of; exclude it");
  }
  return means;
}

}  // namespace

Dataset::Dataset(const Points& mine, std::vector<Extent> extents, Algorithm method, Ranks& job)
    : points(mine),
      columns(std::move(extents)),
      algorithm(method),
      ranks(job),
      rows(place(points.count(), ranks)),
      weights(extent_of_weights(points, ranks)) {
  together(ranks, [&] { search = make_search(points, algorithm); });
}

PreparedData::PreparedData(const Shard& shard, const FitOptions& options, std::size_t most_clusters,
                           Ranks& ranks)
    : space_(0, Metric::euclidean) {
  const Placement rows = place(shard.rows.count, ranks);
  check_shape(shard, most_clusters, rows, ranks);
  const std::size_t dimensions = shard.rows.dimensions;

  // Each transform is fitted to the points as the earlier ones leave them.
  const auto enter = [&](Space space, bool allow_nan) {
    space_ = std::move(space);
    const Points points(shard, space_);
    Survey mine;
    together(ranks, [&] {
      mine = survey(points);
      check_values(points, mine, "row", rows.first, allow_nan);
    });
    return merge(mine, ranks);
  };
  Survey found = enter(Space(dimensions, Metric::euclidean), options.fill_missing);
  check_span(found);
  if (extent_of_weights(Points(shard, space_), ranks).greatest == 0) {
    throw SharedError("every weight is zero");
  }
  std::vector<double> fills;
  if (options.fill_missing) fills = fills_of(Points(shard, space_), ranks);
  if (options.fill_missing || options.metric == Metric::cosine) {
    found = enter(Space(dimensions, options.metric, {}, fills), false);
  }
  if (options.standardize) {
    space_ = Space(dimensions, options.metric, column_scales(Points(shard, space_), found, ranks),
                   fills);
    together(ranks, [&] { check_values(Points(shard, space_), found, "row", rows.first, true); });
  }
  dataset_ =
      std::make_unique<Dataset>(Points(shard, space_), found.columns, options.algorithm, ranks);
}

void check_centroids(const Matrix& centroids, const Space& space) {
  if (centroids.dimensions != space.dimensions()) {
    throw Error("the centroids have " + std::to_string(centroids.dimensions) +
                " columns, but the rows have " + std::to_string(space.dimensions()));
  }
  const Points points(centroids.view(), {}, space);
  check_values(points, survey(points), "centroid", 0);
}

}  // namespace kmeans
