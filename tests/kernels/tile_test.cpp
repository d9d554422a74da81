#include "kernels/tile.hpp"

#include <numeric>

#include "cluster/filter.hpp"
#include "support/awkward.hpp"

namespace kmeans::test {
namespace {

/// Scores a tile, and checks every bound against the distances themselves.
LaneSet check_bounds(const Matrix& rows, const Matrix& centroids) {
  const Space space(rows.dimensions, Metric::euclidean);
  const Points points(rows.view(), {}, space);
  Filter filter(points);
  filter.set_centroids(centroids);
  std::vector<RowId> ids(rows.count());
  std::iota(ids.begin(), ids.end(), 0);
  Tile tile;
  const auto all = filter.all_centroids();
  const LaneSet open =
      kernels::score(filter.rows(), ids, filter.coded_centroids(), all, nullptr, tile);
  std::vector<Candidate> near(all.size());
  PerLane<float> beyond{};
  near.resize(kernels::within(tile, all, ~LaneSet{0}, tile.upper, beyond, near.data()));
  std::vector<LaneSet> lanes_near(all.size(), 0);
  for (const Candidate& candidate : near) lanes_near[candidate.centroid] = candidate.lanes;

  for (const RowId row : ids) {
    for (const Label c : all) {
      const double distance =
          std::sqrt(space.distance(rows[row], centroids[c])) * filter.frame().unit;
      const double slack = least_distance;  // What the canonical distance may lose to underflow.
      if (c == tile.nearest[row]) {
        EXPECT_LE(distance, tile.upper[row]);
      } else {
        EXPECT_GE(distance + slack, tile.lower[row]);
      }
      if ((lanes_near[c] >> row & 1) == 0) {
        EXPECT_GE(distance + slack, beyond[row]);
        EXPECT_GE(beyond[row], tile.upper[row]);
      }
      if (testing::Test::HasFailure()) return open;
    }
  }
  return open;
}

TEST(Tile, BoundsHoldOnAwkwardData) {
  on_every_simd([] {
    for_all(150, [](Dice& dice) {
      const Matrix pool = awkward_rows(dice, 200, dice.size(400));
      const Matrix rows = some_of(dice, pool, dice.size(tile_rows));
      check_bounds(rows, some_of(dice, pool, dice.one_in(4) ? 130 : dice.size(40)));
    });
  });
}

TEST(Tile, BoundsHoldWhenAllRoundingLeansOneWay) {
  // Equal columns round alike, so the errors line up with the vectors, as in the worst case.
  on_every_simd([] {
    for_all(40, [](Dice& dice) {
      Matrix pool(200, dice.among<std::size_t>({2, 30, 300}));
      for (std::size_t i = 0; i < pool.count(); ++i) {
        std::ranges::fill(pool[i], dice.normal());
        pool[i][0] = dice.normal() * 3;
      }
      check_bounds(some_of(dice, pool, tile_rows), some_of(dice, pool, 130));
    });
  });
}

TEST(Tile, BoundsHoldWhenTheCodesAreAsLargeAsTheyMayBe) {
  // All of a point's length lies in a few neighbouring columns, the same ones in every point.
  on_every_simd([] {
    for_all(60, [](Dice& dice) {
      Matrix pool(200, dice.among<std::size_t>({4, 9, 200}));
      const std::size_t first = dice.size(pool.dimensions) - 1;
      const std::size_t end = std::min(pool.dimensions, first + dice.size(80));
      for (std::size_t i = 0; i < pool.count(); ++i) {
        const double value = dice.normal();
        for (std::size_t j = first; j < end; ++j) pool[i][j] = dice.one_in(20) ? -value : value;
      }
      check_bounds(some_of(dice, pool, tile_rows), some_of(dice, pool, 130));
    });
  });
}

TEST(Tile, ProvesNearlyAllLabelsDespiteAnOutlier) {
  on_every_simd([] {
    Dice dice(1);
    Matrix rows(tile_rows, 20), centroids(30, 20);
    for (double& value : rows.values) value = 1e6 + dice.normal();
    for (double& value : centroids.values) value = 1e6 + dice.normal();
    rows[5][3] = centroids[7][3] = 1e30;
    EXPECT_LE(__builtin_popcountll(check_bounds(rows, centroids)), 3);
  });
}

}  // namespace
}  // namespace kmeans::test
