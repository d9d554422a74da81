#include "cluster/search.hpp"

#include "cluster/filtered_search.hpp"
#include "kernels/bounds.hpp"

namespace kmeans {
namespace {

/// The definition, in plain serial loops.
class ReferenceSearch final : public Search {
 public:
  explicit ReferenceSearch(const Points& points) : points_(points) { reload(); }

  void reload() override { labels_.assign(round_up(points_.count(), sweep_lanes), 0); }

  std::span<const Label> assign(const Matrix& centroids) override {
    for_each_point([&](RowId row, Point point) { labels_[row] = nearest(point, centroids, -1); });
    return {labels_.data(), points_.count()};
  }

  std::vector<Label> neighbours(const Matrix& centroids) override {
    std::vector<Label> others;
    for_each_point(
        [&](RowId row, Point point) { others.push_back(nearest(point, centroids, row)); });
    return others;
  }

  void measure(const Matrix& centroids, std::span<const Label> labels,
               const HitVisitor& visit) override {
    for_each_point([&](RowId row, Point point) {
      const Hit hit{row, labels[row], points_.space().distance(point, centroids[labels[row]])};
      visit({&hit, 1}, 0);
    });
  }

  void closer(const Matrix& centroids, std::span<const double> distances,
              const HitVisitor& visit) override {
    std::vector<Hit> hits;
    for_each_point([&](RowId row, Point point) {
      hits.clear();
      for (std::size_t c = 0; c < centroids.count(); ++c) {
        const double distance = points_.space().distance(point, centroids[c]);
        if (distance < distances[row]) hits.push_back({row, static_cast<Label>(c), distance});
      }
      visit(hits, 0);
    });
  }

 private:
  using Point = std::span<const double>;

  template <class Visit>
  void for_each_point(Visit visit) const {
    Buffer<double> point(points_.width());
    for (RowId row = 0; row < points_.count(); ++row) {
      kernels::widen(points_.source(), {&row, 1}, 1, point.data());
      visit(row, Point(point.data(), points_.dimensions()));
    }
  }

  Label nearest(Point point, const Matrix& centroids, std::int64_t excluded) const {
    Label best = -1;
    double least = 0;
    for (Label c = 0; c < static_cast<Label>(centroids.count()); ++c) {
      const double distance = points_.space().distance(point, centroids[c]);
      if (c != excluded && (best < 0 || distance < least)) {
        best = c;
        least = distance;
      }
    }
    return best;
  }

  const Points& points_;
  Buffer<Label> labels_;
};

}  // namespace

std::unique_ptr<Search> make_search(const Points& points, Algorithm algorithm) {
  if (algorithm == Algorithm::reference) return std::make_unique<ReferenceSearch>(points);
  return std::make_unique<FilteredSearch>(points, algorithm == Algorithm::automatic);
}

}  // namespace kmeans
