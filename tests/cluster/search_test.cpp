#include "cluster/search.hpp"

#include <array>
#include <map>
#include <numeric>

#include "support/awkward.hpp"
#include "support/thread_ranks.hpp"

namespace kmeans::test {
namespace {

std::vector<Label> labels_of(Search& search, const Matrix& centroids) {
  const auto labels = search.assign(centroids);
  return {labels.begin(), labels.end()};
}

/// Moves some centroids a little or all the way towards random rows.
void wander(Dice& dice, const Matrix& rows, Matrix& centroids) {
  const Matrix goals = some_of(dice, rows, centroids.count());
  const double stride = dice.among({1e-12, 1e-6, 1e-3, 0.05, 1.0});
  const auto one_in = dice.among<std::int64_t>({1, 2, 20});
  for (std::size_t c = 0; c < centroids.count(); ++c) {
    if (!dice.one_in(one_in)) continue;
    for (std::size_t j = 0; j < rows.dimensions; ++j)
      centroids[c][j] += stride * (goals[c][j] - centroids[c][j]);
  }
}

void expect_reference_labels(Dice& dice, const Matrix& rows, std::size_t clusters) {
  const Space space(rows.dimensions, Metric::euclidean);
  const Points points(rows.view(), {}, space);
  const auto reference = make_search(points, Algorithm::reference);
  std::vector<Matrix> path{some_of(dice, rows, clusters)};
  std::vector<std::vector<Label>> expected;
  for (int step = 0; step < 5; ++step) {
    expected.push_back(labels_of(*reference, path.back()));
    path.push_back(path.back());
    wander(dice, rows, path.back());
    if (dice.one_in(5)) path.back().append(some_of(dice, rows, dice.size(20)).values);
    if (dice.one_in(5))
      path.back().resize(path.back().count() + 1 - dice.size(path.back().count()));
  }
  on_every_simd([&] {
    const auto pruned = make_search(points, Algorithm::automatic);
    for (std::size_t step = 0; step < expected.size(); ++step) {
      ASSERT_EQ(labels_of(*pruned, path[step]), expected[step]) << "step " << step;
    }
  });
}

TEST(Search, FollowsWanderingCentroids) {
  for_all(150, [](Dice& dice) {
    const Matrix rows = awkward_rows(dice, dice.size(1500), dice.size(100));
    expect_reference_labels(dice, rows, dice.size(60));
  });
}

TEST(Search, SkipsDistantCentroidsSafely) {
  for_all(25, [](Dice& dice) {
    expect_reference_labels(dice, awkward_rows(dice, 3000, dice.size(6)), dice.whole(450, 600));
  });
}

TEST(Search, IsExactFromTheScoutsGuesses) {
  for_all(6, [](Dice& dice) {
    const Matrix rows = awkward_rows(dice, 5000, dice.whole(7, 10));
    const Matrix centroids = some_of(dice, rows, dice.whole(256, 300));
    const Space space(rows.dimensions, Metric::euclidean);
    const Points points(rows.view(), {}, space);
    on_ranks({}, {}, [&](const Shard&, Ranks&) {
      const auto expected = labels_of(*make_search(points, Algorithm::reference), centroids);
      on_every_simd([&] {
        EXPECT_EQ(labels_of(*make_search(points, Algorithm::automatic), centroids), expected);
      });
      return 0;
    });
  });
}

TEST(Search, IsExactInTightClustersFarApart) {
  for_all(20, [](Dice& dice) {
    const Matrix centres = awkward_rows(dice, 4, dice.size(20));
    Matrix rows = some_of(dice, centres, 1500);
    for (double& value : rows.values) value *= 1 + 1e-7 * dice.normal();
    expect_reference_labels(dice, rows, dice.whole(40, 80));
  });
}

TEST(Search, IsExactWithByteCodesAndCrowds) {
  for_all(15, [](Dice& dice) {
    expect_reference_labels(dice, awkward_rows(dice, 700, dice.whole(128, 150)),
                            dice.whole(128, 140));
  });
}

/// The label of many rows at 0 after each step, in which centroids 0 and 1 are at the given places.
/// Enough others lie far off for the search to prune them, and they drift by the third number.
std::vector<Label> labels_along(std::initializer_list<std::array<double, 3>> steps) {
  const Matrix rows(8192, 1);
  const Space space(1, Metric::euclidean);
  const Points points(rows.view(), {}, space);
  return on_ranks({}, {}, [&](const Shard&, Ranks&) {
    const auto search = make_search(points, Algorithm::automatic);
    std::vector<Label> labels;
    for (const auto& [first, second, drift] : steps) {
      Matrix centroids(500, 1);
      std::iota(centroids.values.begin(), centroids.values.end(), 100 + drift);
      centroids[0][0] = first;
      centroids[1][0] = second;
      labels.push_back(search->assign(centroids).front());
    }
    return labels;
  })[0];
}

TEST(Search, SeesACentroidAlmostTwiceAsFarFromTheLastOneAsTheRowIs) {
  EXPECT_EQ(labels_along({{-1, 5, 0}, {-1, 0.999, 0}}), (std::vector{0, 1}));
}

TEST(Search, KeepsABoundOnTheCentroidsThatItSkipped) {
  EXPECT_EQ(labels_along({{-1, 5, 0}, {-1, 1.001, 10}, {-1, 0.999, 10}}), (std::vector{0, 0, 1}));
}

TEST(Search, BreaksTiesTowardsTheLowestIndex) {
  const Matrix rows = column({1, 3, 2});
  const Space space(1, Metric::euclidean);
  const Points points(rows.view(), {}, space);
  for (const Algorithm algorithm : {Algorithm::automatic, Algorithm::brute, Algorithm::reference}) {
    EXPECT_EQ(labels_of(*make_search(points, algorithm), column({4, 2, 0, 2})),
              (std::vector{1, 0, 1}));
  }
}

TEST(Search, FindsNeighboursAndCloserCentroids) {
  for_all(100, [](Dice& dice) {
    const Matrix rows = awkward_rows(dice, 1 + dice.size(200), dice.size(200));
    const Space space(rows.dimensions, Metric::euclidean);
    const Points points(rows.view(), {}, space);
    const Matrix candidates = some_of(dice, rows, dice.size(9));
    const Matrix others = some_of(dice, rows, rows.count());
    std::vector<double> distances(rows.count());
    for (std::size_t i = 0; i < rows.count(); ++i)
      distances[i] = space.distance(rows[i], others[i]);

    const auto answers = [&](Algorithm algorithm) {
      const auto search = make_search(points, algorithm);
      std::vector<std::map<Label, double>> closer(rows.count());
      search->closer(candidates, distances, [&](std::span<const Hit> hits, std::size_t) {
        for (const Hit& hit : hits) closer[hit.row][hit.centroid] = hit.distance;
      });
      return std::pair(closer, search->neighbours(rows));
    };
    const auto expected = answers(Algorithm::reference);
    on_every_simd([&] { EXPECT_EQ(answers(Algorithm::automatic), expected); });
  });
}

}  // namespace
}  // namespace kmeans::test
