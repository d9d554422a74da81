#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "cluster/dataset.hpp"
#include "core/fixed_point.hpp"
#include "kernels/slices.hpp"

namespace kmeans {

/// The fixed-point form of a cluster's sums: just wide enough for any subset of a data set.
class SumLayout {
 public:
  explicit SumLayout(const Dataset& data);

  /// The integers in the sums of all columns.
  std::size_t size() const { return columns_.front().limbs * columns_.front().stride; }
  const FixedPoint& weight() const { return weight_; }

  /// Carries out one transfer for each row.
  void transfer(const Block& rows, const Transfer* transfers) const;

  void write_mean(const std::int64_t* sums, const Binary& weight, std::span<double> mean) const;

 private:
  FixedPoint weight_;
  std::vector<FixedPoint> columns_;
  /// Not for the reference algorithm, nor where a product would underflow a double.
  bool vectorised_;
  bool long_products_ = false;
  PaddedRows splitters_;
};

}  // namespace kmeans
