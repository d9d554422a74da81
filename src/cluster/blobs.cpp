#include "cluster/blobs.hpp"

#include "core/random.hpp"
#include "core/threads.hpp"

namespace kmeans {

Blobs::Blobs(const BlobShape& shape) : shape_(shape), centres_(shape.blobs, shape.dimensions) {
  constexpr double reach = 100'000;
  const Random random(shape.seed, Purpose::blob_centres);
  for (std::size_t i = 0; i < centres_.values.size(); ++i) {
    centres_.values[i] = reach * (2 * random.uniform(i) - 1);
  }
}

void Blobs::generate(std::size_t first, std::span<double> values) const {
  const std::size_t d = shape_.dimensions;
  const Random random(shape_.seed, Purpose::blob_rows);
  parallel_ranges(values.size() / d, divide_up(1 << 14, d), [&](Range rows, std::size_t) {
    for (std::size_t i = rows.begin; i < rows.end; ++i) {
      const std::span<const double> centre = centres_[blob_of(first + i)];
      for (std::size_t j = 0; j < d; ++j) {
        values[i * d + j] = centre[j] + shape_.spread * random.normal((first + i) * d + j);
      }
    }
  });
}

std::size_t Blobs::blob_of(std::size_t row) const {
  // The first `rows mod blobs` blobs are one row longer.
  const std::size_t length = shape_.rows / shape_.blobs;
  const std::size_t longer = shape_.rows % shape_.blobs;
  return row < longer * (length + 1) ? row / (length + 1) : (row - longer) / length;
}

}  // namespace kmeans
