#include <gmock/gmock.h>

#include <limits>
#include <set>

#include "cluster/picks.hpp"
#include "support/awkward.hpp"
#include "support/thread_ranks.hpp"

namespace kmeans::test {
namespace {

using testing::ElementsAre;
using testing::UnorderedElementsAre;

void add_blob(Matrix& rows, Dice& dice, std::size_t count, double x, double y) {
  for (std::size_t i = 0; i < count; ++i)
    rows.append(std::array{x + dice.normal(), y + dice.normal()});
}

/// `side` x `side` blobs of `size` rows, 8 sigma apart.
Matrix grid_of_blobs(Dice& dice, int side, std::size_t size) {
  Matrix rows(0, 2);
  for (int x = 0; x < side; ++x) {
    for (int y = 0; y < side; ++y) add_blob(rows, dice, size, 8 * x, 8 * y);
  }
  return rows;
}

FitOptions with(std::size_t clusters, Init init, std::uint64_t seed) {
  FitOptions options;
  options.clusters = clusters;
  options.init = init;
  options.seed = seed;
  return options;
}

/// The start itself.
std::vector<double> start_of(const Shard& shard, FitOptions options) {
  options.max_iterations = 0;
  return fit_on({.ranks = 3}, shard, options).model.centroids.values;
}

TEST(DefaultStart, FindsEveryBlobOfAGrid) {
  for_all(10, [](Dice& dice) {
    const FitResult result =
        fit({grid_of_blobs(dice, 9, 60).view()}, with(81, Init::automatic, dice.whole(0, 9999)));
    EXPECT_THAT(result.sizes, testing::Each(testing::AllOf(testing::Ge(57), testing::Le(63))));
  });
}

TEST(DefaultStart, FindsTinyClustersAtVeryDifferentDistances) {
  for_all(5, [](Dice& dice) {
    Matrix rows = grid_of_blobs(dice, 2, 30000);
    add_blob(rows, dice, 5, 1000, 0);
    add_blob(rows, dice, 2, 0, 1e12);
    const FitResult result = fit({rows.view()}, with(6, Init::automatic, dice.whole(0, 9999)));
    EXPECT_THAT(result.sizes, testing::IsSupersetOf({2, 5}));
    EXPECT_LT(result.inertia, 2.05 * static_cast<double>(rows.count()));
  });
}

TEST(DefaultStart, SamplesTheSameRowsOnAnyRanks) {
  Dice dice(0);
  const Matrix rows = grid_of_blobs(dice, 1, 30000);
  FitOptions options = with(3, Init::automatic, 1);
  options.max_iterations = 0;
  EXPECT_EQ(start_of({rows.view()}, options), fit({rows.view()}, options).model.centroids.values);
}

TEST(DefaultStart, NeedsFewCollectivesForAnyK) {
  Dice dice(0);
  const Matrix rows = grid_of_blobs(dice, 4, 100);
  for (const std::size_t clusters : {20, 500}) {
    FitOptions options = with(clusters, Init::automatic, 1);
    options.max_iterations = 0;
    const auto counts =
        on_ranks({.ranks = 2}, {rows.view()}, [&](const Shard& shard, ThreadRanks& ranks) {
          fit(shard, options, ranks);
          return ranks.collectives;
        });
    EXPECT_LT(counts[0], 700) << clusters;
  }
}

TEST(Starts, NeverChooseARowWithoutWeight) {
  const Matrix rows = column({0, 1e6, 10});
  const std::vector<double> weights{1, 0, 1};
  for (int init = 0; init <= static_cast<int>(Init::sharding); ++init) {
    EXPECT_THAT(start_of({rows.view(), weights}, with(2, static_cast<Init>(init), 5)),
                UnorderedElementsAre(0, 10));
  }
}

TEST(Starts, FindARowOfTheLeastWeight) {
  const std::vector weights{std::numeric_limits<double>::denorm_min()};
  for (int seed = 0; seed < 30; ++seed) {
    EXPECT_THAT(start_of({column({7}).view(), weights}, with(1, Init::automatic, seed)),
                ElementsAre(7));
  }
}

TEST(Starts, ShardingTakesTheMeansOfConsecutiveSlices) {
  EXPECT_THAT(start_of({column({1, 2, 6, 10, 20, 5, 7}).view()}, with(3, Init::sharding, 0)),
              ElementsAre(3, 15, 6));
}

TEST(Starts, FarthestTakesTheMostRemotePointEachTime) {
  const std::set<std::vector<double>> orders{
      {0, 100, 40}, {1, 100, 40}, {40, 100, 0}, {100, 0, 40}};
  for (int seed = 0; seed < 8; ++seed) {
    EXPECT_TRUE(
        orders.contains(start_of({column({0, 1, 40, 100}).view()}, with(3, Init::farthest, seed))));
  }
}

TEST(Starts, GreedyKmeansPlusPlusKeepsTheBestOfItsDraws) {
  // After the heavy row at 0, both others are drawn, and 11 lowers the inertia more than -10.
  const std::vector<double> weights{1e12, 1, 1};
  for (int seed = 0; seed < 8; ++seed) {
    EXPECT_THAT(
        start_of({column({0, -10, 11}).view(), weights}, with(2, Init::kmeans_plus_plus, seed)),
        ElementsAre(0, 11));
  }
}

TEST(Restarts, KeepTheLowestInertia) {
  Dice dice(0);
  const Matrix rows = grid_of_blobs(dice, 5, 20);
  FitOptions options = with(25, Init::random, 3);
  std::vector<double> inertias;
  for (options.restarts = 1; options.restarts <= 8; ++options.restarts)
    inertias.push_back(fit({rows.view()}, options).inertia);
  EXPECT_TRUE(std::ranges::is_sorted(inertias, std::greater()));
  EXPECT_LT(inertias.back(), inertias.front());
}

TEST(Restarts, KeepTheEarliestOfEquals) {
  const Matrix rows = column({0, 10, 20, 30});
  FitOptions options = with(4, Init::random, 3);
  const Matrix first = fit({rows.view()}, options).model.centroids;
  options.restarts = 4;
  EXPECT_EQ(fit({rows.view()}, options).model.centroids.values, first.values);
}

/// The last of the 200 highest `scores`, which 7 ranks share.
std::int64_t last_pick(const Matrix& scores) {
  const auto picks = on_ranks({.ranks = 7}, {scores.view()}, [](const Shard& shard, Ranks& ranks) {
    PreparedData data(shard, {}, 1, ranks);
    const std::span mine(static_cast<const double*>(shard.rows.data), shard.rows.count);
    return pick_highest(*data, 200, mine, [&](RowId row) { return (*data).rows.first + row; });
  });
  EXPECT_EQ(picks[0].size(), 200U);
  return picks[0].back().row;
}

TEST(PickHighest, GetsThemAllFromOneRank) {
  Matrix scores(2100, 1);
  std::iota(scores.values.begin(), scores.values.end(), 0);
  EXPECT_EQ(last_pick(scores), 1900);
}

TEST(PickHighest, BreaksTiesTowardsTheLowestRowsOfAllRanks) {
  EXPECT_EQ(last_pick(column(std::vector(2100, 1.0))), 199);
}

TEST(Draw, IsInProportionToWeightTimesFactor) {
  const Matrix rows = column({0, 1, 2});
  const std::vector<double> weights{1, 3, 2}, factors{1, 1, 3};
  PreparedData data({rows.view(), weights}, {}, 1, single_process());
  std::vector<double> shares(3, 0);
  for (int seed = 0; seed < 4000; ++seed) {
    shares[draw(*data, 1, factors, Random(seed, Purpose::seeding), by_point(*data))[0].row] +=
        1.0 / 4000;
  }
  EXPECT_THAT(shares, testing::Pointwise(testing::DoubleNear(0.025), {0.1, 0.3, 0.6}));
}

}  // namespace
}  // namespace kmeans::test
