#include <cmath>
#include <utility>

#include "cluster/dataset.hpp"
#include "cluster/tally.hpp"
#include "kmeans/kmeans.hpp"

namespace kmeans {
namespace {

Space space_of(const Model& model) {
  const std::size_t dimensions = model.centroids.dimensions;
  const auto fits = [&](const std::vector<double>& values) {
    const bool finite =
        std::all_of(values.begin(), values.end(), [](double v) { return std::isfinite(v); });
    return values.empty() || (values.size() == dimensions && finite);
  };
  if (model.centroids.count() == 0 || !fits(model.scales) || !fits(model.fills)) {
    throw Error("the model needs centroids, and a finite scale and fill for all columns or none");
  }
  Space space(dimensions, model.metric, model.scales, model.fills);
  check_centroids(model.centroids, space);
  return space;
}

}  // namespace

struct Predictor::State {
  Space space;
  Matrix centroids;
  Algorithm algorithm;
  /// Each block in turn. At first they are the centroids, which show the search where rows lie.
  Points points{centroids.view(), {}, space};
  std::unique_ptr<Search> search = make_search(points, algorithm);
  Tally tally{centroids.count()};
  std::int64_t rows = 0;

  void load(const Shard& block) {
    if (block.rows.dimensions != space.dimensions()) {
      throw Error("the rows have " + std::to_string(block.rows.dimensions) +
                  " columns, but the model has " + std::to_string(space.dimensions()));
    }
    if (block.rows.count > max_rows_per_rank) throw Error("too many rows in one block");
    check_weights(block, rows);
    const Points stored(block.rows, {}, space);
    check_values(stored, survey(stored), "row", rows, !space.fills().empty());
    points = Points(block, space);
    if (space.metric() == Metric::cosine) check_values(points, survey(points), "row", rows);
    rows += static_cast<std::int64_t>(points.count());
    search->reload();
  }
};

Predictor::Predictor(Model model, Algorithm algorithm)
    : state_(new State{space_of(model), std::move(model.centroids), algorithm}) {}

Predictor::~Predictor() = default;

Predictor::Block Predictor::label(const Shard& block) {
  Block found;
  with_threads([&] {
    State& state = *state_;
    state.load(block);
    found.distances.resize(block.rows.count);
    const auto labels =
        state.tally.add(state.points, *state.search, state.centroids, found.distances);
    found.labels.assign(labels.begin(), labels.end());
  });
  for (double& distance : found.distances) distance = std::sqrt(distance);
  return found;
}

Predictor::Totals Predictor::totals(Ranks& ranks) const { return state_->tally.totals(ranks); }

}  // namespace kmeans
