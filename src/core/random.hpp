// Counter-based random numbers: a value depends on its key and index alone, so it is the same
// whichever rank or thread asks, on any platform.
#pragma once

#include <cstdint>

namespace kmeans {

/// A bijection in which every input bit flips each output bit half of the time (SplitMix64's).
constexpr std::uint64_t mix(std::uint64_t x) {
  x = (x ^ (x >> 30)) * 0xbf58476d1ce4e5b9;
  x = (x ^ (x >> 27)) * 0x94d049bb133111eb;
  return x ^ (x >> 31);
}

/// Keeps the draws for different ends independent. The values are part of the answer.
enum class Purpose : std::uint64_t { blob_centres, blob_rows, fit_rows, seeding, silhouette };

class Random {
 public:
  Random(std::uint64_t seed, Purpose purpose)
      : Random(Random(mix(seed)).fork(std::uint64_t(purpose))) {}

  /// An independent stream, for one restart, round or row.
  Random fork(std::uint64_t index) const { return Random(mix(~bits(index))); }

  std::uint64_t bits(std::uint64_t index) const {
    return mix(key_ + (index + 1) * 0x9e3779b97f4a7c15);
  }
  /// Strictly between 0 and 1.
  double uniform(std::uint64_t index) const {
    return static_cast<double>(static_cast<std::int64_t>(bits(index) >> 11 | 1)) * 0x1p-53;
  }
  /// Exponential with mean 1: -log(1 - uniform), so never below `uniform(index)`.
  double exponential(std::uint64_t index) const;
  /// Gaussian with mean 0 and variance 1.
  double normal(std::uint64_t index) const;

 private:
  explicit Random(std::uint64_t key) : key_(key) {}
  std::uint64_t key_;
};

/// The natural logarithm of a positive, normal number, with the same bits on every platform.
double portable_log(double x);

}  // namespace kmeans
