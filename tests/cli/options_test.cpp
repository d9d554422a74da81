#include "cli/options.hpp"

#include <gtest/gtest.h>

#include "cli/checkpointer.hpp"
#include "cli/text.hpp"

namespace kmeans {
namespace {

TEST(ParseCount, TakesDigitsAndPowersOfTen) {
  EXPECT_EQ(parse_count("18446744073709551615", 0, UINT64_MAX), UINT64_MAX);
  EXPECT_EQ(parse_count("2.5e6", 0, unlimited), 2'500'000U);
  for (const char* text : {"", "-1", "1.5", "1.000", "1,000", "1e-1", "0x1e", "1e30", "nan", "7up",
                           "18446744073709551616"}) {
    EXPECT_THROW(parse_count(text, 0, UINT64_MAX), UsageError) << text;
  }
}

TEST(ParseDuration, NeedsAUnitOrAClockTime) {
  EXPECT_EQ(parse_duration("500ms"), 0.5);
  EXPECT_EQ(parse_duration("0.5s"), 0.5);
  EXPECT_EQ(parse_duration("10m"), 600);
  EXPECT_EQ(parse_duration("24h"), 86400);
  EXPECT_EQ(parse_duration("48:01:02"), 2 * 86400 + 62);
  EXPECT_EQ(parse_duration("2-01:00:00"), 2 * 86400 + 3600);
  for (const char* text : {"", "10", "s", "-1s", "10:00", "1:60:00", "::", "1h30m", "nans"}) {
    EXPECT_THROW(parse_duration(text), UsageError) << text;
  }
}

TEST(Text, CountsAreGrouped) {
  EXPECT_EQ(counted(1, "row"), "1 row");
  EXPECT_EQ(counted(20'000'005, "row"), "20,000,005 rows");
}

TEST(Text, NamesNeitherBreakATableNorCommandTheTerminal) {
  EXPECT_EQ(aligned({{"größe", "a\n\x1b"}, {"1", "2"}}), "größe  a  \n    1    2\n");
}

}  // namespace
}  // namespace kmeans
