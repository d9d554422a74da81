#include "core/rows.hpp"

#include <gtest/gtest.h>

#include <cmath>

#include "core/range.hpp"

namespace kmeans::test {
namespace {

TEST(Half, WidensEveryBitPattern) {
  for (int bits = 0; bits < 1 << 16; ++bits) {
    const auto value = static_cast<double>(Half{static_cast<std::uint16_t>(bits)});
    const int exponent = bits >> 10 & 31, fraction = bits & 1023;
    const double sign = bits >> 15 != 0 ? -1 : 1;
    if (exponent == 31) {
      ASSERT_TRUE(fraction == 0 ? value == sign * INFINITY : std::isnan(value)) << bits;
    } else {
      ASSERT_EQ(value, sign * (exponent == 0 ? std::ldexp(fraction, -24)
                                             : std::ldexp(1024 + fraction, exponent - 25)));
    }
  }
}

TEST(PartOf, GivesTheRemainderToTheFirstParts) {
  const std::size_t ends[] = {3, 6, 8, 10};
  for (std::size_t i = 0; i < 4; ++i) {
    EXPECT_EQ(part_of(10, 4, i).begin, i == 0 ? 0 : ends[i - 1]);
    EXPECT_EQ(part_of(10, 4, i).end, ends[i]);
  }
  EXPECT_EQ(part_of(2, 7, 5).size(), 0U);
}

}  // namespace
}  // namespace kmeans::test
