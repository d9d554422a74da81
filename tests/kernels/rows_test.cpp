#include "kernels/rows.hpp"

#include "cluster/points.hpp"
#include "support/awkward.hpp"

namespace kmeans::test {
namespace {

TEST(Distances, AreTheCanonicalOnes) {
  on_every_simd([] {
    for_all(100, [](Dice& dice) {
      const Matrix rows = awkward_rows(dice, 2, dice.size(800));
      std::vector<double> scales(dice.one_in(2) ? rows.dimensions : 0);
      for (double& scale : scales) scale = dice.uniform();
      const Space space(rows.dimensions, Metric::euclidean, scales);
      const PaddedRows padded(rows);
      const Pair pair{0, 1};
      double distance = 0;
      kernels::distances(padded.block(), padded.block(), space.padded_scales(), {&pair, 1},
                         &distance);
      EXPECT_EQ(distance, canonical_distance(rows[0], rows[1], scales));
    });
  });
}

TEST(CanonicalDistance, AddsInItsFixedOrder) {
  // Columns 1 and 5 meet before either meets column 0, so their halves of an ulp count.
  const std::vector<double> zero(6, 0);
  const double half_ulp = std::sqrt(0.5) * 0x1p-26 * 0.99;
  EXPECT_EQ(canonical_distance(std::vector{1.0, half_ulp, 0.0, 0.0, 0.0, half_ulp}, zero),
            1 + 0x1p-52);
  EXPECT_EQ(canonical_distance(std::vector{1.0, half_ulp, 0.0, 0.0, half_ulp, 0.0}, zero), 1);
}

TEST(Widen, FillsAndThenNormalises) {
  on_every_simd([] {
    for_all(50, [](Dice& dice) {
      const std::size_t dimensions = dice.size(100);
      std::vector<float> stored(dimensions);
      std::vector<double> fills(dimensions), expected(dimensions);
      for (std::size_t j = 0; j < dimensions; ++j) {
        stored[j] = dice.one_in(3) ? NAN : static_cast<float>(dice.normal());
        fills[j] = dice.normal();
        expected[j] = std::isnan(stored[j]) ? fills[j] : stored[j];
      }
      const Space space(dimensions, Metric::cosine, {}, fills);
      ASSERT_TRUE(space.project(expected));
      const Points points(Shard{{stored.data(), Element::float32, 1, dimensions}}, space);
      EXPECT_EQ(points.copy(std::vector<RowId>{0}).values, expected);
    });
  });
}

}  // namespace
}  // namespace kmeans::test
