// The canonical distance. Every label is defined by this file; the kernels reproduce its bits.
#pragma once

#include <array>
#include <cstddef>
#include <span>

namespace kmeans {

/// Column j adds to partial sum j mod `canonical_lanes`.
inline constexpr std::size_t canonical_lanes = 8;

/// The sum of `term(j)` squared over j < `dimensions`, in the canonical order.
template <class Term>
double canonical_sum_of_squares(std::size_t dimensions, Term term) {
  std::array<double, canonical_lanes> s{};
  for (std::size_t first = 0; first < dimensions; first += canonical_lanes) {
    for (std::size_t lane = 0; lane < canonical_lanes && first + lane < dimensions; ++lane) {
      const double value = term(first + lane);
      s[lane] += value * value;
    }
  }
  return ((s[0] + s[4]) + (s[2] + s[6])) + ((s[1] + s[5]) + (s[3] + s[7]));
}

/// The squared distance. `scales`, if any, multiply the differences.
inline double canonical_distance(std::span<const double> a, std::span<const double> b,
                                 std::span<const double> scales = {}) {
  return canonical_sum_of_squares(
      a.size(), [&](std::size_t j) { return (a[j] - b[j]) * (scales.empty() ? 1 : scales[j]); });
}

}  // namespace kmeans
