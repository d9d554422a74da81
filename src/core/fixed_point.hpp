// Exact sums of doubles, and of their products, as fixed-point integers. Integer addition
// commutes, so no order of rows, threads or ranks can change a bit.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <span>

#include "core/bits.hpp"
#include "kmeans/ranks.hpp"

namespace kmeans {

using Uint128 = __uint128_t;

/// The number +-magnitude x 2^exponent.
struct Binary {
  Uint128 magnitude = 0;
  int exponent = 0;
  bool negative = false;

  Binary operator-() const { return {magnitude, exponent, !negative}; }
};

/// A finite double, exactly.
inline Binary to_binary(double value) {
  const auto bits = bit_cast<std::uint64_t>(value);
  const int biased = static_cast<int>(bits >> 52 & 0x7ff);
  const std::uint64_t fraction = bits & ((std::uint64_t{1} << 52) - 1);
  if (biased == 0) return {fraction, -1074, bits >> 63 != 0};
  return {fraction | std::uint64_t{1} << 52, biased - 1075, bits >> 63 != 0};
}

inline Binary exact_product(double a, double b) {
  const Binary x = to_binary(a);
  const Binary y = to_binary(b);
  return {
      Uint128{static_cast<std::uint64_t>(x.magnitude)} * static_cast<std::uint64_t>(y.magnitude),
      x.exponent + y.exponent, x.negative != y.negative};
}

/// The nearest double.
double to_double(const Binary& value);

/// Within one ulp, and exact if the true quotient is a double. Depends on the two values alone,
/// not on how they are split into magnitude and exponent.
double quotient(const Binary& numerator, const Binary& denominator);

/// The layout of a sum: limb l lies at index l x `stride` and counts units of
/// 2^(`lowest` + l x `digit_bits`). A term adds at most 2^`digit_bits` to a limb and the bits
/// above are headroom, so limbs add independently, without carries.
struct FixedPoint {
  int lowest = 0;
  int digit_bits = 0;
  int limbs = 0;
  std::size_t stride = 1;

  /// Adds a term whose set bits all lie within the layout.
  void add(std::int64_t* sum, const Binary& term) const {
    Uint128 rest = term.magnitude;
    int offset = term.exponent - lowest;
    if (rest == 0) return;
    if (offset < 0) {
      rest >>= -offset;
      offset = 0;
    }
    const std::uint64_t mask = (std::uint64_t{1} << digit_bits) - 1;
    const std::int64_t sign = term.negative ? -1 : 1;
    const int shift = offset % digit_bits;
    sum += static_cast<std::size_t>(offset / digit_bits) * stride;
    *sum += sign * static_cast<std::int64_t>(static_cast<std::uint64_t>(rest) << shift & mask);
    for (rest >>= digit_bits - shift; rest != 0; rest >>= digit_bits) {
      sum += stride;
      *sum += sign * static_cast<std::int64_t>(static_cast<std::uint64_t>(rest) & mask);
    }
  }

  /// The sum, cut to its leading 128 bits.
  Binary read(const std::int64_t* sum) const;
};

/// One exact sum of any finite doubles and products of two, up to 2^31 terms between merges.
class ExactSum {
 public:
  void add(double value) { deposit<3>(to_binary(value)); }
  void add(double value, double weight) {
    weight == 1 ? add(value) : deposit<5>(exact_product(value, weight));
  }
  ExactSum& operator+=(const ExactSum& other);

  Binary exact() const { return layout.read(limbs_.data()); }
  double value() const { return to_double(exact()); }

  /// Replaces each sum by its total over all ranks, in one all-reduce.
  friend void sum_over(Ranks& ranks, std::span<ExactSum> sums);

 private:
  /// `FixedPoint::add` without its branches, for a term that touches at most `digits` limbs.
  template <int digits>
  void deposit(const Binary& term) {
    const auto offset = static_cast<unsigned>(term.exponent - layout.lowest);
    const std::int64_t sign = term.negative ? -1 : 1;
    std::uint64_t pending = 0;
    for (int l = 0; l < digits; ++l, pending >>= 32) {
      if (l < digits - 1)
        pending |= std::uint64_t{static_cast<std::uint32_t>(term.magnitude >> 32 * l)}
                   << offset % 32;
      limbs_[offset / 32 + l] += sign * static_cast<std::uint32_t>(pending);
    }
  }

  /// Restores the headroom.
  void carry();

  static constexpr FixedPoint layout{.lowest = -2 * 1074, .digit_bits = 32, .limbs = 134};
  std::array<std::int64_t, layout.limbs> limbs_{};
};

void sum_over(Ranks& ranks, std::span<ExactSum> sums);

}  // namespace kmeans
