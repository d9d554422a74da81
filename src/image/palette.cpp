#include "image/palette.hpp"

#include <algorithm>
#include <cmath>
#include <functional>
#include <numeric>
#include <optional>

#include "core/threads.hpp"
#include "image/colour_space.hpp"

namespace kmeans {
namespace {

/// The leading `dimensions` of each colour's point, as rows to cluster.
class ColourRows {
 public:
  ColourRows(const Histogram& histogram, std::size_t dimensions)
      : weights_(histogram.counts),
        dimensions_(dimensions),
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
  std::span<const double> weights_;
  std::size_t dimensions_;
  Buffer<float> values_;
};

/// About `size` of the colours, reweighted to stand for all. Half of a colour's chance comes from
/// its pixels and half is the same for all, which keeps the small vivid patches.
Histogram sample_of(const Histogram& all, std::size_t size) {
  const double half = static_cast<double>(size) / 2;
  const double per_pixel = half / std::accumulate(all.counts.begin(), all.counts.end(), 0.0);
  const double per_colour = half / static_cast<double>(all.colours.size());
  Histogram sample;
  double credit = 0;
  for (std::size_t i = 0; i < all.colours.size(); ++i) {
    const double chance = std::min(1.0, all.counts[i] * per_pixel + per_colour);
    credit += chance;
    if (credit < 1) continue;
    credit -= 1;
    sample.colours.push_back(all.colours[i]);
    sample.counts.push_back(std::floor(all.counts[i] / chance));
  }
  return sample;
}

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

/// Seeding tries many arrangements, and a sample ranks them as well in a fraction of the time.
std::optional<Matrix> start_for(const Histogram& histogram, std::size_t dimensions,
                                const FitOptions& options) {
  constexpr std::size_t most_seeded = 512;
  const std::size_t size = options.clusters;
  if (size > most_seeded) {
    // So many entries lie close whatever the start. This sample has at least `size` colours.
    const std::vector<Rgba> sample = sample_of(histogram, 2 * size + 2).colours;
    std::vector<Rgba> spaced(size);
    for (std::size_t i = 0; i < size; ++i) {
      spaced[i] = sample[part_of(sample.size(), size, i).begin];
    }
    return model_of(spaced, dimensions).centroids;
  }
  // The work goes as sample x entries.
  const auto sample_size = std::clamp<std::size_t>((1 << 19) / size, 3072, 8192);
  if (histogram.colours.size() <= 2 * sample_size) return std::nullopt;
  const Histogram sample = sample_of(histogram, sample_size);
  return fit(ColourRows(sample, dimensions).shard(), options).model.centroids;
}

}  // namespace

Palette choose_palette(const Histogram& histogram, std::size_t size, std::uint64_t seed) {
  if (histogram.colours.size() <= size) {
    std::vector<Label> themselves(histogram.colours.size());
    std::iota(themselves.begin(), themselves.end(), 0);
    return {histogram.colours, std::move(themselves)};
  }
  // If all colours are opaque, the constant opacity column is left out.
  const std::vector<Rgba>& colours = histogram.colours;
  const bool opaque = std::all_of(colours.begin(), colours.end(), std::mem_fn(&Rgba::opaque));
  const std::size_t dimensions = opaque ? 3 : 4;

  FitOptions options;
  options.clusters = size;
  options.seed = seed;
  // From a good start, running on to convergence gains under 1% and takes far longer.
  options.convergence_threshold = 0.25;
  options.max_iterations = 10;
  options.start = start_for(histogram, dimensions, options);

  const ColourRows rows(histogram, dimensions);
  const Shard shard = rows.shard();
  std::vector<Rgba> entries = entries_of(fit(shard, options), histogram);
  // The entries are rounded, so some colours now lie nearer to another.
  Predictor::Block nearest = Predictor(model_of(entries, dimensions)).label(shard);
  const std::vector<double>& counts = histogram.counts;
  const double error =
      std::inner_product(counts.begin(), counts.end(), nearest.distances.begin(), 0.0);
  return {std::move(entries), std::move(nearest.labels),
          error / std::accumulate(counts.begin(), counts.end(), 0.0)};
}

}  // namespace kmeans
