#include "cluster/matching.hpp"

#include <gtest/gtest.h>

#include <algorithm>
#include <cmath>
#include <numeric>
#include <set>

#include "cluster/blobs.hpp"
#include "core/distance.hpp"
#include "core/random.hpp"

namespace kmeans {
namespace {

Matrix column(std::vector<double> values) {
  Matrix matrix(0, 1);
  matrix.values = std::move(values);
  return matrix;
}

/// Points of a coarse grid, so that ties and duplicates are common.
Matrix grid_points(std::size_t count, const Random& random) {
  Matrix points(count, 2);
  for (std::size_t i = 0; i < points.values.size(); ++i) points.values[i] = random.bits(i) % 5;
  return points;
}

double least_total_by_trying_all(const Matrix& a, const Matrix& b) {
  if (a.count() > b.count()) return least_total_by_trying_all(b, a);
  std::vector<std::size_t> order(b.count());
  std::iota(order.begin(), order.end(), 0);
  double least = INFINITY;
  do {
    double total = 0;
    for (std::size_t i = 0; i < a.count(); ++i)
      total += std::sqrt(canonical_distance(a[i], b[order[i]]));
    least = std::min(least, total);
  } while (std::next_permutation(order.begin(), order.end()));
  return least;
}

TEST(PairUp, IsOptimal) {
  for (std::uint64_t seed = 0; seed < 200; ++seed) {
    const Random random(seed, Purpose::seeding);
    const Matrix a = grid_points(1 + random.bits(0) % 6, random.fork(2));
    const Matrix b = grid_points(1 + random.bits(1) % 6, random.fork(3));
    const std::vector<Match> pairs = *pair_up(a, b);
    std::set<std::size_t> of_a;
    std::set<std::size_t> of_b;
    double total = 0;
    for (const Match& pair : pairs) {
      EXPECT_TRUE(of_a.insert(pair.a).second && of_b.insert(pair.b).second);
      total += pair.distance;
    }
    EXPECT_EQ(pairs.size(), std::min(a.count(), b.count()));
    EXPECT_NEAR(total, least_total_by_trying_all(a, b), 1e-12) << "seed " << seed;
  }
}

TEST(PairUp, NeedsNoSearchForSetsThatNearlyAgree) {
  const BlobShape shape{.rows = 2000, .blobs = 2000};
  const Blobs blobs(shape);
  Matrix rows(shape.rows, shape.dimensions);
  blobs.generate(0, rows.values);
  const auto pairs = pair_up(rows, blobs.centres(), /*budget=*/0);
  ASSERT_TRUE(pairs);
  for (const Match& pair : *pairs) EXPECT_EQ(pair.a, pair.b);
}

TEST(PairUp, GivesUpBeyondItsBudget) { EXPECT_FALSE(pair_up(column({0, 1}), column({0, 9}), 0)); }

TEST(CentroidIndex, CountsTheClustersThatWereMissed) {
  EXPECT_EQ(centroid_index(column({21, 1, 11}), column({0, 10, 20})), 0U);
  EXPECT_EQ(centroid_index(column({-1, 1, 14}), column({0, 10, 20})), 1U);
  EXPECT_EQ(centroid_index(column({0}), column({0, 10, 20})), 2U);
}

}  // namespace
}  // namespace kmeans
