#include "kernels/bounds.hpp"

#include <vector>

#include "support/dice.hpp"

namespace kmeans::test {
namespace {

TEST(Loosen, RoundsOutwardsAndReturnsTheUnproven) {
  on_every_simd([] {
    for_all(60, [](Dice& dice) {
      const std::size_t rows = dice.size(200);
      std::vector<float> moves(1 + dice.size(300));
      for (float& move : moves)
        move = std::ldexp(static_cast<float>(dice.uniform()), -static_cast<int>(dice.whole(3, 30)));
      const std::size_t fastest = dice.size(moves.size()) - 1;
      moves[fastest] = 0.25;
      moves[(fastest + 1) % moves.size()] = 0.125;
      const Drift drift(moves, 0);
      Bounds before;
      for (std::size_t i = 0; i < round_up(rows, sweep_lanes); ++i) {
        before.labels.push_back(static_cast<std::int32_t>(dice.size(drift.count) - 1));
        before.upper.push_back(static_cast<float>(dice.uniform()));
        before.lower.push_back(static_cast<float>(std::abs(dice.scattered(0, 24))));
      }

      Bounds after = before;
      std::vector<RowId> found(before.labels.size()), expected;
      found.resize(kernels::loosen(after, drift, {0, rows}, found.data()));
      for (RowId i = 0; i < rows; ++i) {
        const double upper = double{before.upper[i]} + drift.moves[before.labels[i]];
        const double lower = before.lower[i] - (before.labels[i] == drift.fastest ? 0.125 : 0.25);
        EXPECT_GE(after.upper[i], upper);
        EXPECT_LE(after.lower[i], std::max(lower, 0.0));
        if (after.lower[i] <= after.upper[i]) expected.push_back(i);
        EXPECT_NEAR(after.upper[i], upper, 1e-6);
      }
      EXPECT_EQ(found, expected);
    });
  });
}

}  // namespace
}  // namespace kmeans::test
