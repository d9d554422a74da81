// Seeded property tests.
#pragma once

#include <gtest/gtest.h>

#include <algorithm>
#include <cmath>
#include <cstdlib>
#include <initializer_list>
#include <string>

#include "core/random.hpp"
#include "kmeans/runtime.hpp"

namespace kmeans::test {

class Dice {
 public:
  explicit Dice(std::uint64_t seed) : random_(seed, Purpose::blob_rows) {}

  /// From `least` to `most`, both included.
  std::int64_t whole(std::int64_t least, std::int64_t most) {
    return least + static_cast<std::int64_t>(random_.bits(next_++) % (most - least + 1));
  }
  /// From 1 to `most`, with small numbers as likely as large ones.
  std::size_t size(std::size_t most) {
    return static_cast<std::size_t>(std::pow(static_cast<double>(most) + 1, uniform()));
  }
  double uniform() { return random_.uniform(next_++); }
  double normal() { return random_.normal(next_++); }
  bool one_in(std::int64_t n) { return whole(1, n) == 1; }
  /// A Gaussian number times a power of two in the range.
  double scattered(int least, int most) {
    return std::ldexp(normal(), static_cast<int>(whole(least, most)));
  }
  template <class T>
  T among(std::initializer_list<T> choices) {
    return choices.begin()[whole(0, static_cast<std::int64_t>(choices.size()) - 1)];
  }

 private:
  Random random_;
  std::uint64_t next_ = 0;
};

/// Runs `property(dice)` for the first `cases` seeds, up to the first failure. The variable
/// KMEANS_TEST_CASES sets another number: fewer under an emulator, more for a soak.
template <class Property>
void for_all(int cases, Property property) {
  if (const char* wanted = std::getenv("KMEANS_TEST_CASES")) cases = std::stoi(wanted);
  for (int seed = 0; seed < cases && !testing::Test::HasFailure(); ++seed) {
    SCOPED_TRACE("seed " + std::to_string(seed));
    Dice dice(seed);
    property(dice);
  }
}

/// Runs `check` on every instruction set that this CPU has.
template <class Check>
void on_every_simd(Check check) {
  for (const std::string& name : supported_simd()) {
    SCOPED_TRACE(name);
    limit_simd(name);
    ASSERT_EQ(chosen_simd(), name);
    check();
  }
  limit_simd(supported_simd().front());
}

}  // namespace kmeans::test
