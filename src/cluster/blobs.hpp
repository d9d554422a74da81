#pragma once

#include <cstddef>
#include <cstdint>
#include <span>

#include "kmeans/matrix.hpp"

namespace kmeans {

struct BlobShape {
  std::size_t rows = 0;
  std::size_t dimensions = 3;
  std::size_t blobs = 0;
  /// The standard deviation within a blob, in each dimension.
  double spread = 3.5;
  std::uint64_t seed = 1234;
};

/// Equal Gaussian blobs, stored one after another, around centres uniform within +-100,000. A row
/// depends on its number alone, so any rank or thread can make any stretch.
class Blobs {
 public:
  explicit Blobs(const BlobShape& shape);

  const Matrix& centres() const { return centres_; }

  /// Fills `values` with whole rows, from row `first` on.
  void generate(std::size_t first, std::span<double> values) const;

 private:
  std::size_t blob_of(std::size_t row) const;

  BlobShape shape_;
  Matrix centres_;
};

}  // namespace kmeans
