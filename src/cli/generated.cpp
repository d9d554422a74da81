#include "cli/generated.hpp"

#include <fmt/format.h>

#include <cmath>

#include "core/collectives.hpp"
#include "core/distance.hpp"
#include "core/range.hpp"
#include "io/matrix_writer.hpp"

namespace kmeans {

void declare_blobs(Options& options, BlobShape& shape) {
  constexpr std::size_t max_samples = std::size_t{1} << 40;
  options.count("num-samples", "N", shape.rows, 1, max_samples,
                "generate this many rows, in K equal Gaussian blobs");
  options.count("dimensions", "D", shape.dimensions, 1, max_dimensions,
                "columns of generated data (default: 3)");
  options.number("spread", "SIGMA", shape.spread, 0, max_magnitude / 100,
                 "each blob's standard deviation; centres lie within +-100,000 (default: 3.5)");
}

Loaded load_blobs(Context& context, const BlobShape& shape, Io io) {
  Job& job = context.job;
  const Range mine = part_of(shape.rows, job.size(), job.rank());
  Loaded loaded;
  Rows& rows = loaded.batch.rows;
  std::optional<Blobs> blobs;
  together(job, [&] {
    rows = Rows(Element::float64, mine.size(), shape.dimensions);
    blobs.emplace(shape);
  });
  const auto generate = [&](std::uint64_t offset, std::span<std::byte> piece) {
    blobs->generate(offset / rows.row_bytes(),
                    {reinterpret_cast<double*>(piece.data()), piece.size() / sizeof(double)});
  };
  if (io == Io::scatter) {
    job.scatter(rows.bytes, rows.row_bytes(), generate);
  } else {
    generate(mine.begin * rows.row_bytes(), rows.bytes);
  }
  loaded.facts.kept_rows = shape.rows;
  loaded.facts.columns = {numbered_columns(shape.dimensions), shape.dimensions};
  return loaded;
}

Truth measure_truth(const BlobShape& shape, const Model& model) {
  // A few seconds' worth: this figure must not cost more than the fit.
  constexpr double pairing_budget = 1e10;
  Matrix centres = Blobs(shape).centres();
  for (std::size_t c = 0; model.metric == Metric::cosine && c < centres.count(); ++c) {
    const double length = std::sqrt(
        canonical_sum_of_squares(centres.dimensions, [&](std::size_t j) { return centres[c][j]; }));
    for (double& value : centres[c]) value /= length;
  }
  return {centres, pair_up(model.centroids, centres, pairing_budget),
          centroid_index(model.centroids, centres)};
}

}  // namespace kmeans
