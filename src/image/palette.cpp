#include "image/palette.hpp"

#include <algorithm>
#include <numeric>

#include "core/threads.hpp"
#include "image/colour_space.hpp"

namespace kmeans {
namespace {

/// Colours as rows to cluster. If all are opaque, the constant opacity column is left out.
class ColourRows {
 public:
  explicit ColourRows(const Histogram& histogram)
      : weights_(histogram.counts),
        dimensions_(all_opaque(histogram.colours) ? 3 : 4),
        values_(weights_.size() * dimensions_) {
    parallel_ranges(weights_.size(), 1 << 14, [&](Range range, std::size_t /*thread*/) {
      for (std::size_t i = range.begin; i < range.end; ++i) {
        const ColourPoint point = to_point(histogram.colours[i]);
        for (std::size_t j = 0; j < dimensions_; ++j) values_[i * dimensions_ + j] = point[j];
      }
    });
  }

  Shard shard() const {
    return {{values_.data(), Element::float32, weights_.size(), dimensions_}, weights_};
  }

 private:
  static bool all_opaque(const std::vector<Rgba>& colours) {
    return std::all_of(colours.begin(), colours.end(), [](Rgba c) { return c.opaque(); });
  }

  std::span<const double> weights_;
  std::size_t dimensions_;
  Buffer<float> values_;
};

/// The centroids as 8-bit colours. A mostly opaque cluster gets an opaque colour, or the soft edge
/// of a shape would make all of it translucent.
std::vector<Rgba> entries_of(const FitResult& clusters, const Histogram& histogram) {
  const Matrix& centroids = clusters.model.centroids;
  std::vector<double> opaque_lead(centroids.count());
  for (std::size_t i = 0; i < histogram.colours.size(); ++i) {
    opaque_lead[clusters.labels[i]] +=
        histogram.counts[i] * (histogram.colours[i].opaque() ? 1 : -1);
  }
  std::vector<Rgba> entries;
  for (std::size_t c = 0; c < centroids.count(); ++c) {
    ColourPoint point = to_point({0, 0, 0, 255});
    std::copy(centroids[c].begin(), centroids[c].end(), point.begin());
    entries.push_back(to_colour(opaque_lead[c] > 0 ? made_opaque(point) : point));
  }
  return entries;
}

Model model_of(const std::vector<Rgba>& entries, std::size_t dimensions) {
  Matrix centroids(entries.size(), dimensions);
  for (std::size_t c = 0; c < entries.size(); ++c) {
    std::copy_n(to_point(entries[c]).begin(), dimensions, centroids[c].begin());
  }
  return {std::move(centroids)};
}

}  // namespace

Palette choose_palette(const Histogram& histogram, std::size_t size, std::uint64_t seed) {
  if (histogram.colours.size() <= size) {
    std::vector<Label> themselves(histogram.colours.size());
    std::iota(themselves.begin(), themselves.end(), 0);
    return {histogram.colours, std::move(themselves)};
  }
  FitOptions options;
  options.clusters = size;
  options.seed = seed;
  // Rounding the centroids to 8 bits undoes any finer progress.
  options.convergence_threshold = 0.25;
  options.max_iterations = 30;

  const ColourRows rows(histogram);
  const Shard shard = rows.shard();
  std::vector<Rgba> entries = entries_of(fit(shard, options), histogram);
  // The entries are rounded, so some colours now lie nearer to another.
  Predictor::Block nearest = Predictor(model_of(entries, shard.rows.dimensions)).label(shard);
  const std::vector<double>& counts = histogram.counts;
  const double error =
      std::inner_product(counts.begin(), counts.end(), nearest.distances.begin(), 0.0);
  return {std::move(entries), std::move(nearest.labels),
          error / std::accumulate(counts.begin(), counts.end(), 0.0)};
}

}  // namespace kmeans
