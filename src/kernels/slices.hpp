// The vectorised form of `FixedPoint::add`, a row at a time.
#pragma once

#include <cstddef>
#include <cstdint>

#include "kernels/rows.hpp"

namespace kmeans {

/// Adding 1.5 x 2^(e + 52) to a number below 2^(e + 51) rounds it to a multiple of 2^e and leaves
/// that multiple in the low bits of the result. Taking the multiple off is exact, so doing this
/// from the top limb down slices a double into its digits.
struct Slicing {
  /// Those constants: `limbs` padded rows, the lowest limb first.
  const double* splitters = nullptr;
  std::size_t limbs = 0;
  /// A value times a weight may need more than a double. No such product underflows.
  bool long_products = false;
};

/// What to do with one row: add it, times `weight`, to the sums at `to` and take it from those at
/// `from`. Each is `limbs` padded rows, or null.
struct Transfer {
  std::int64_t* from;
  std::int64_t* to;
  double weight;
};

namespace kernels {

void transfer(const Slicing& slicing, const Block& rows, const Transfer* transfers);

}  // namespace kernels
}  // namespace kmeans
