#include "core/random.hpp"

#include <algorithm>
#include <cmath>

#include "core/bits.hpp"

namespace kmeans {

double portable_log(double x) {
  // x = m 2^e with m in [sqrt(1/2), sqrt(2)); log m = 2 atanh(z), z = (m - 1) / (m + 1).
  constexpr std::int64_t root_half = 0x3fe6a09e667f3bcd;
  const std::int64_t exponent = (bit_cast<std::int64_t>(x) - root_half) >> 52;
  const auto m = bit_cast<double>(bit_cast<std::int64_t>(x) - (exponent << 52));
  const double z = (m - 1) / (m + 1);
  double series = 0;
  for (int odd = 21; odd >= 1; odd -= 2) series = series * (z * z) + 1.0 / odd;
  return static_cast<double>(exponent) * 0.6931471805599453 + 2 * z * series;
}

double Random::exponential(std::uint64_t index) const {
  const double u = uniform(index);
  return std::max(u, -portable_log(1 - u));
}

double Random::normal(std::uint64_t index) const {
  // Marsaglia's polar method.
  const Random tries = fork(index);
  for (std::uint64_t i = 0;; i += 2) {
    const double x = 2 * tries.uniform(i) - 1;
    const double y = 2 * tries.uniform(i + 1) - 1;
    const double radius = x * x + y * y;
    if (radius < 1) return x * std::sqrt(-2 * portable_log(radius) / radius);
  }
}

}  // namespace kmeans
