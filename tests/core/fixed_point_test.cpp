#include "core/fixed_point.hpp"

#include <cfloat>
#include <vector>

#include "support/dice.hpp"
#include "support/thread_ranks.hpp"

namespace kmeans::test {
namespace {

TEST(ExactSum, LosesNothingToCancellation) {
  for_all(200, [](Dice& dice) {
    const double kept = dice.scattered(-1074, 1000);
    std::vector<double> noise(dice.size(50));
    for (double& value : noise) value = dice.scattered(-1074, 1000);
    ExactSum sum;
    ExactSum opposite;
    sum.add(kept);
    for (const double value : noise) {
      const double weight = dice.scattered(-1074, 1000);
      sum.add(value, weight);
      opposite.add(weight, -value);
    }
    EXPECT_EQ((sum += opposite).value(), kept);
  });
}

TEST(ExactSum, RoundsLikeOneFusedMultiplyAdd) {
  for_all(2000, [](Dice& dice) {
    const double a = dice.scattered(-9, 9), b = dice.scattered(-9, 9), c = dice.scattered(-9, 9);
    ExactSum sum;
    sum.add(a, b);
    sum.add(c);
    EXPECT_EQ(sum.value(), std::fma(a, b, c));
  });
}

TEST(ExactSum, AddsUpOverRanks) {
  const auto totals = on_ranks({.ranks = 3}, {}, [](const Shard&, Ranks& ranks) {
    ExactSum sum;
    sum.add(std::array{1e300, -0.1, -1e300}[ranks.rank()]);
    sum_over(ranks, {&sum, 1});
    return sum.value();
  });
  EXPECT_EQ(totals, std::vector(3, -0.1));
}

TEST(FixedPoint, CarriesOutOfItsTopLimb) {
  for (const int limbs : {1, 2, 3}) {
    const FixedPoint layout{.lowest = -3, .digit_bits = 4, .limbs = limbs};
    const double largest = std::ldexp(1, 4 * limbs - 3) - 0.125;
    for (const double value : {largest, -largest}) {
      std::int64_t sum[3] = {};
      for (int i = 0; i < 1000; ++i) layout.add(sum, to_binary(value));
      EXPECT_EQ(to_double(layout.read(sum)), 1000 * value);
    }
  }
}

TEST(Quotient, RoundsLikeADivision) {
  for_all(20000, [](Dice& dice) {
    const double a = dice.scattered(-400, 400), b = dice.scattered(-400, 400);
    EXPECT_EQ(quotient(to_binary(a), to_binary(b)), a / b);
  });
}

TEST(Quotient, IsExactWhenTheMeanIsADouble) {
  for_all(500, [](Dice& dice) {
    const double mean = dice.one_in(10) ? DBL_TRUE_MIN : dice.scattered(-300, 300);
    ExactSum sum;
    ExactSum weight;
    for (std::size_t i = dice.size(20); i > 0; --i) {
      const double w = std::abs(dice.scattered(-200, 200));
      sum.add(mean, w);
      weight.add(w);
    }
    EXPECT_EQ(quotient(sum.exact(), weight.exact()), mean);
  });
}

}  // namespace
}  // namespace kmeans::test
