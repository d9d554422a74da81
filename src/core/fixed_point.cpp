#include "core/fixed_point.hpp"

#include <algorithm>
#include <cmath>
#include <vector>

namespace kmeans {
namespace {

using Int128 = __int128_t;

int wide_bit_length(Uint128 value) {
  const auto high = static_cast<std::uint64_t>(value >> 64);
  return high != 0 ? 64 + bit_length(high) : bit_length(static_cast<std::uint64_t>(value));
}

/// The same non-zero number with its top bit set.
Binary normalized(const Binary& value) {
  const int shift = 128 - wide_bit_length(value.magnitude);
  return {value.magnitude << shift, value.exponent - shift, value.negative};
}

/// Rounds `leading` x 2^exponent, where `leading` has 62 or 63 bits. A non-zero `rest` stands for
/// further bits below, which break a tie.
double rounded(std::uint64_t leading, bool rest, int exponent, bool negative) {
  const auto whole = static_cast<std::int64_t>(leading | std::uint64_t{rest});
  const auto value = static_cast<double>(negative ? -whole : whole);
  if (exponent < -1022 || exponent > 1023) return std::ldexp(value, exponent);
  return value * bit_cast<double>(static_cast<std::uint64_t>(exponent + 1023) << 52);
}

}  // namespace

double to_double(const Binary& value) { return quotient(value, Binary{1}); }

double quotient(const Binary& numerator, const Binary& denominator) {
  if (numerator.magnitude == 0) return 0;
  // 126 leading bits over 64 leave an error below 2^-8 ulp before rounding.
  const Binary top = normalized(numerator);
  const Binary bottom = normalized(denominator);
  const Uint128 dividend = top.magnitude >> 2;
  const auto divisor = static_cast<std::uint64_t>(bottom.magnitude >> 64);
  const auto leading = static_cast<std::uint64_t>(dividend / divisor);
  return rounded(leading, Uint128{leading} * divisor != dividend,
                 (top.exponent + 2) - (bottom.exponent + 64), top.negative != bottom.negative);
}

Binary FixedPoint::read(const std::int64_t* sum) const {
  if (limbs <= 2) {
    const Int128 whole = sum[0] + (limbs == 2 ? Int128{sum[stride]} << digit_bits : 0);
    return {static_cast<Uint128>(whole < 0 ? -whole : whole), lowest, whole < 0};
  }
  // Carry upwards, sliding a 128-bit window along the digits. A negative sum shows as a carry
  // that never clears, and is read again negated.
  const std::uint64_t mask = (std::uint64_t{1} << digit_bits) - 1;
  for (const bool negative : {false, true}) {
    Binary window{0, lowest, negative};
    std::int64_t carry = 0;
    for (int l = 0; l < limbs || carry > 0; ++l) {
      if (l < limbs) carry += negative ? -sum[l * stride] : sum[l * stride];
      const std::uint64_t digit = static_cast<std::uint64_t>(carry) & mask;
      carry >>= digit_bits;
      if (digit == 0) continue;
      const int position = lowest + l * digit_bits;
      const int slide = std::max(0, position + bit_length(digit) - window.exponent - 128);
      window.magnitude = slide < 128 ? window.magnitude >> slide : 0;
      window.exponent += slide;
      window.magnitude |= Uint128{digit} << (position - window.exponent);
    }
    if (carry == 0) return window;
  }
  __builtin_unreachable();
}

void ExactSum::carry() {
  for (std::size_t l = 0; l + 1 < limbs_.size(); ++l) {
    const std::int64_t excess = limbs_[l] >> layout.digit_bits;
    limbs_[l] -= excess << layout.digit_bits;
    limbs_[l + 1] += excess;
  }
}

ExactSum& ExactSum::operator+=(const ExactSum& other) {
  carry();
  for (std::size_t l = 0; l < limbs_.size(); ++l) limbs_[l] += other.limbs_[l];
  carry();
  return *this;
}

void sum_over(Ranks& ranks, std::span<ExactSum> sums) {
  if (ranks.size() == 1) return;
  std::vector<std::int64_t> message;
  for (ExactSum& sum : sums) {
    sum.carry();
    message.insert(message.end(), sum.limbs_.begin(), sum.limbs_.end());
  }
  ranks.sum(message);
  const std::int64_t* next = message.data();
  for (ExactSum& sum : sums) {
    std::copy_n(next, sum.limbs_.size(), sum.limbs_.begin());
    next += sum.limbs_.size();
    sum.carry();
  }
}

}  // namespace kmeans
