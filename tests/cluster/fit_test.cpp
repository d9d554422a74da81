// The rules of a fit, on inputs small enough to work out by hand.
#include <gmock/gmock.h>

#include "support/awkward.hpp"
#include "support/thread_ranks.hpp"

namespace kmeans::test {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using testing::ThrowsMessage;
using testing::UnorderedElementsAre;

class Fit : public testing::TestWithParam<int> {
 protected:
  FitResult run(const Matrix& rows, std::size_t clusters, const std::vector<double>& weights = {}) {
    options.clusters = clusters;
    return fit_on({.ranks = GetParam()}, {rows.view(), weights}, options);
  }
  FitResult run_from(const Matrix& rows, const Matrix& start) {
    options.start = start;
    return run(rows, start.count());
  }
  void expect_refusal(const Matrix& rows, const std::string& words,
                      const std::vector<double>& weights = {}) {
    EXPECT_THAT([&] { run(rows, 1, weights); }, ThrowsMessage<SharedError>(HasSubstr(words)));
  }

  FitOptions options;
};

INSTANTIATE_TEST_SUITE_P(OnRanks, Fit, testing::Values(1, 7));

TEST_P(Fit, SumsTwentyMillionFloatsExactly) {
  std::vector<float> values(20'000'000);
  for (std::size_t i = 1; i < values.size(); i += 2) values[i] = 2;
  options.start = column({0});
  options.clusters = 1;
  const FitResult result =
      fit_on({.ranks = GetParam()}, {{values.data(), Element::float32, values.size(), 1}}, options);
  EXPECT_THAT(result.model.centroids.values, ElementsAre(1));
  EXPECT_EQ(result.inertia, 2e7);
}

TEST_P(Fit, KeepsTheLastBitOfAProductThatJustOutgrowsADouble) {
  const double odd = 0x1p27 - 1;
  EXPECT_THAT(run(column({odd, 1 - odd}), 1, {odd, odd}).model.centroids.values, ElementsAre(0.5));
}

TEST_P(Fit, GivesEmptyClustersTheFarthestDistinctPoints) {
  options.max_iterations = 1;
  const FitResult result = run_from(column({9, 9, 0, 0, 0, 1, 2}), column({3, 100, 200}));
  EXPECT_THAT(result.model.centroids.values, ElementsAre(3, 9, 0));
  EXPECT_FALSE(result.converged);
}

TEST_P(Fit, DoesNotConvergeInAnIterationThatRelocates) {
  options.convergence_threshold = 1e9;
  const FitResult result = run_from(column({0, 1, 10, 11}), column({0.5, 10.5, 1000}));
  EXPECT_EQ(result.iterations, 2);
  EXPECT_THAT(result.model.centroids.values, ElementsAre(1, 10.5, 0));
}

TEST_P(Fit, NeverRelocatesToARowWithoutWeight) {
  options.start = column({5, 1000});
  const FitResult result = run(column({0, 10, 400}), 2, {1, 1, 0});
  EXPECT_THAT(result.model.centroids.values, ElementsAre(10, 0));
}

TEST_P(Fit, StopsOnlyWhenEveryCentroidMovedLessThanTheThreshold) {
  // The centroids go from (0, 2) to (0, 5), (1, 6.5) and (5/3, 10).
  options.convergence_threshold = 3;
  EXPECT_EQ(run_from(column({0, 2, 3, 10}), column({0, 2})).iterations, 2);
  options.convergence_threshold = 3.001;
  EXPECT_EQ(run_from(column({0, 2, 3, 10}), column({0, 2})).iterations, 1);
}

TEST_P(Fit, StopsWhenAtMostTheGivenShareChanged) {
  // The row at 4.5 changes cluster in the second iteration.
  std::vector<double> values{4.5};
  values.insert(values.end(), 499, 0);
  values.insert(values.end(), 500, 10);
  options.max_changed = 0.001;
  EXPECT_EQ(run_from(column(values), column({0, 6})).iterations, 2);
  options.max_changed = 0.00099;
  EXPECT_EQ(run_from(column(values), column({0, 6})).iterations, 3);
}

TEST_P(Fit, KeepsGoingWhileASmallClusterChanges) {
  std::vector<double> values{4, 52, 54, 59, 67, 70};
  values.insert(values.end(), 100'000, 1000);
  EXPECT_EQ(run_from(column(values), column({67, 52, 70, 1000})).inertia, 30.5);
}

TEST_P(Fit, StopsOnlyWhenNoClusterGainedOrLostOverOnePercent) {
  // In the second iteration the row at 4.5 leaves the cluster at 10 for that at 0.
  options.max_changed = 1;
  options.start = column({0, 6});
  const auto iterations = [&](double at_zero, double at_ten) {
    return run(column({4.5, 0, 10}), 2, {1, at_zero, at_ten}).iterations;
  };
  EXPECT_EQ(iterations(99, 100), 2);
  EXPECT_EQ(iterations(98, 100), 3);
  EXPECT_EQ(iterations(99, 99), 3);
}

TEST_P(Fit, TreatsWholeWeightsAsRepeats) {
  options.standardize = true;
  options.start = matrix(2, {0, 0, 9, 50});
  const FitResult weighted = run(matrix(2, {0, 1, 1, 70, 8, 30, 9, 90}), 2, {2, 1, 3, 1});
  const FitResult repeated = run(matrix(2, {0, 1, 0, 1, 1, 70, 8, 30, 8, 30, 8, 30, 9, 90}), 2);
  EXPECT_TRUE(weighted.model == repeated.model);
  EXPECT_EQ(weighted.inertia, repeated.inertia);
}

TEST_P(Fit, StandardisesButReportsTheInputsUnits) {
  options.standardize = true;
  const FitResult result = run(matrix(3, {0, 7, 0x1p-700, 8, 7, 0x3p-700}), 1);
  EXPECT_THAT(result.model.scales, ElementsAre(0.25, 1, 0x1p700));
  EXPECT_THAT(result.model.centroids.values, ElementsAre(4, 7, 0x2p-700));
  EXPECT_EQ(result.inertia, 4);
}

TEST_P(Fit, FillsWithTheWeightedMean) {
  options.fill_missing = true;
  const FitResult result = run(column({0, NAN, 8}), 1, {3, 5, 1});
  EXPECT_THAT(result.model.fills, ElementsAre(2));
  EXPECT_EQ(result.inertia, 3 * 4 + 36);
}

TEST_P(Fit, KeepsTheCentroidOfAZeroMeanUnderCosine) {
  options.metric = Metric::cosine;
  EXPECT_THAT(run_from(matrix(2, {2, 0, -5, 0}), matrix(2, {3, 4})).model.centroids.values,
              ElementsAre(0.6, 0.8));
}

TEST_P(Fit, NeverRelocatesForRoundingAloneUnderCosine) {
  options.metric = Metric::cosine;
  Matrix rows(0, 2);
  for (int i = 1; i <= 20; ++i) rows.append(std::array{0.1 * i, 0.7 * i});
  const FitResult result = run_from(rows, matrix(2, {1, 0, -1, 0}));
  EXPECT_GT(result.inertia, 0);
  EXPECT_THAT(result.sizes, ElementsAre(20, 0));
}

TEST_P(Fit, CountsDistinctPointsWithEveryStart) {
  for (int init = 0; init <= static_cast<int>(Init::sharding); ++init) {
    options.init = static_cast<Init>(init);
    const FitResult result = run(column({0, 1, -0.0, 1}), 3);
    EXPECT_EQ(result.distinct_points, 2U) << init;
    EXPECT_THAT(result.sizes, UnorderedElementsAre(2, 2, 0));
    EXPECT_TRUE(result.converged);
  }
}

TEST_P(Fit, RefusesWhatItCannotClusterExactly) {
  expect_refusal(matrix(2, {1, 2, 3, 4, 5, NAN, NAN, 8}), "row 3, column 2 is not a number");
  expect_refusal(column({1, -1e200}), "row 2, column 1 is beyond");
  expect_refusal(column({1e-120, 2e-120}), "spans less than 1e-100");
  expect_refusal(column({}), "k=1 clusters from 0 rows");
  expect_refusal(column({1, 2}), "row 2 is negative", {1, -1});
  expect_refusal(column({1, 2}), "every weight is zero", {0, 0});
  options.metric = Metric::cosine;
  expect_refusal(column({1, 0}), "row 2 is zero");
  options.standardize = true;
  expect_refusal(column({1, 2}), "cannot be combined");
}

TEST_P(Fit, TellsAllRanksWhenOneFailsInAnIteration) {
  struct Failing final : Observer {
    void enter(std::string_view phase) override {
      if (phase == "accumulate") throw std::bad_alloc();
    }
  } failing;
  options.clusters = 1;
  const Matrix rows = column({1, 2, 3});
  on_ranks({.ranks = GetParam()}, {rows.view()}, [&](const Shard& shard, Ranks& ranks) {
    Observer& observer = ranks.rank() == ranks.size() - 1 ? failing : no_observer();
    EXPECT_THAT([&] { fit(shard, options, ranks, observer); },
                ThrowsMessage<SharedError>(HasSubstr("out of memory")));
    return 0;
  });
}

TEST(Sweep, ScoresByTheDefinitions) {
  const std::vector<std::size_t> clusters{2};
  const Scores scores = sweep({column({0, 2, 10, 12}).view()}, clusters, {}).results.at(0);
  EXPECT_DOUBLE_EQ(scores.silhouette, (9.0 / 11 + 7.0 / 9) / 2);
  EXPECT_DOUBLE_EQ(scores.davies_bouldin, 0.2);
  EXPECT_DOUBLE_EQ(scores.calinski_harabasz, 50);
}

TEST(Predictor, KeepsExactTotalsOverBlocks) {
  Predictor predictor(Model{column({0, 1e9})});
  const Predictor::Block block = predictor.label({column({1e9 - 3, -1e8}).view()});
  EXPECT_THAT(block.labels, ElementsAre(1, 0));
  EXPECT_THAT(block.distances, ElementsAre(3, 1e8));
  predictor.label({column({1}).view()});
  EXPECT_EQ(predictor.totals().inertia, 1e16 + 10);
  EXPECT_THAT(predictor.totals().sizes, ElementsAre(2, 1));
  EXPECT_THAT([&] { predictor.label({column({NAN}).view()}); },
              ThrowsMessage<Error>(HasSubstr("row 4")));
  EXPECT_THROW(predictor.label({matrix(2, {1, 2}).view()}), Error);
}

}  // namespace
}  // namespace kmeans::test
