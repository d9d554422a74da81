// The promise: the same bits for any layout, instruction set and algorithm, and across a stop.
#include "core/fixed_point.hpp"
#include "support/awkward.hpp"
#include "support/same_fit.hpp"
#include "support/thread_ranks.hpp"

namespace kmeans::test {
namespace {

struct Job {
  Job(Dice& dice, std::size_t count, std::size_t dimensions, std::size_t clusters)
      : rows(awkward_rows(dice, count, dimensions)) {
    options.clusters = clusters;
    options.seed = dice.whole(0, 1000);
    options.init = static_cast<Init>(dice.whole(0, 5));
    options.max_iterations = dice.whole(1, 12);
    options.restarts = dice.one_in(5) ? 2 : 1;
    if (dice.one_in(5)) options.start = some_of(dice, rows, clusters);
    if (dice.one_in(6)) options.convergence_threshold = 0.01;
    if (dice.one_in(3)) weights = awkward_weights(dice, count);
    if (dice.one_in(6)) {
      options.metric = Metric::cosine;
      options.start.reset();
      for (std::size_t i = 0; i < count; ++i) rows[i][0] += rows[i][0] < 0 ? -1e-90 : 1e-90;
    } else {
      options.standardize = weights.empty() && dice.one_in(5);
    }
    if (dice.one_in(8)) {
      options.fill_missing = true;
      for (std::size_t i = 1; i < count; i += 7) rows[i][dimensions - 1] = NAN;
    }
  }

  Shard shard() const { return {rows.view(), weights}; }

  Matrix rows;
  std::vector<double> weights;
  FitOptions options;
};

Layout any_layout(Dice& dice) {
  return {dice.among({1, 2, 3, 7}), static_cast<int>(dice.whole(1, 3))};
}

void expect_one_answer(Dice& dice, Job job) {
  job.options.algorithm = Algorithm::reference;
  const FitResult expected = fit_on({}, job.shard(), job.options);
  on_every_simd([&] {
    job.options.algorithm = dice.one_in(3) ? Algorithm::brute : Algorithm::automatic;
    expect_same_fit(fit_on(any_layout(dice), job.shard(), job.options), expected);
  });

  const Predictor::Block predicted = Predictor(expected.model).label(job.shard());
  EXPECT_EQ(predicted.labels, expected.labels);
}

TEST(Identity, HoldsOnRandomShapes) {
  for_all(80, [](Dice& dice) {
    const std::size_t dimensions = dice.one_in(20) ? 800 : dice.size(800);
    const std::size_t count = dice.size(std::min<std::size_t>(400, 30000 / dimensions));
    expect_one_answer(dice,
                      Job(dice, count, dimensions, dice.one_in(10) ? count : dice.size(count)));
  });
}

TEST(Identity, HoldsWhereThreadsShareTheWorkAndSeedingSamples) {
  for_all(6, [](Dice& dice) {
    Job job(dice, dice.whole(30000, 40000), dice.size(6), dice.size(12));
    if (dice.one_in(2)) job.options.init = Init::automatic;
    expect_one_answer(dice, job);
  });
}

TEST(Identity, HoldsWhereThreadsShareTheClusters) {
  for_all(3, [](Dice& dice) {
    Job job(dice, 600, 200, 130);
    job.options.init = Init::random;
    expect_one_answer(dice, job);
  });
}

TEST(Identity, HoldsForPredictedBlocksOfAnyLengthAndScale) {
  on_every_simd([] {
    for_all(20, [](Dice& dice) {
      const std::size_t dimensions = dice.one_in(5) ? 130 : dice.size(20);
      const Matrix like_the_model = awkward_rows(dice, 150, dimensions);
      const Model model{some_of(dice, like_the_model, dice.one_in(2) ? 70 : dice.size(70))};
      Predictor fast(model);
      Predictor reference(model, Algorithm::reference);
      for (int block = 0; block < 4; ++block) {
        const std::size_t count = dice.size(150) - 1;
        const Matrix rows = dice.one_in(2) ? some_of(dice, like_the_model, count)
                                           : awkward_rows(dice, count, dimensions);
        EXPECT_EQ(fast.label({rows.view()}).labels, reference.label({rows.view()}).labels);
      }
      EXPECT_EQ(fast.totals().inertia, reference.totals().inertia);
    });
  });
}

TEST(Centroids, AreTheExactMeansOfTheirRows) {
  for_all(200, [](Dice& dice) {
    const Matrix rows = awkward_rows(dice, dice.size(300), dice.size(20));
    const auto weights =
        dice.one_in(2) ? awkward_weights(dice, rows.count()) : std::vector<double>(rows.count(), 1);
    FitOptions options;
    options.clusters = 1;
    const FitResult result = fit({rows.view(), weights}, options);
    for (std::size_t j = 0; j < rows.dimensions; ++j) {
      ExactSum sum;
      ExactSum weight;
      for (std::size_t i = 0; i < rows.count(); ++i) {
        sum.add(rows[i][j], weights[i]);
        weight.add(weights[i]);
      }
      ASSERT_EQ(result.model.centroids[0][j], quotient(sum.exact(), weight.exact()));
    }
  });
}

/// Stops a run at its `steps`-th step.
struct Interrupter final : Observer {
  Interrupter(std::optional<Checkpoint> from, std::int64_t steps)
      : saved(std::move(from)), left(steps) {}
  Request poll() override { return --left == 0 ? Request::save_and_stop : Request::none; }
  std::optional<Checkpoint> restore() override { return saved; }
  void save(const Checkpoint& checkpoint) override { saved = checkpoint; }

  std::optional<Checkpoint> saved;
  std::int64_t left;
};

/// Calls `work(shard, ranks, observer)` again and again, on changing layouts, with the last rank
/// asking to stop after a step or a few. Returns the results of the call that finishes.
template <class Work>
auto run_with_stops(Dice& dice, const Shard& all, Work work) {
  std::optional<Checkpoint> saved;
  for (;;) {
    const std::int64_t steps = dice.whole(1, 3);
    std::optional<Checkpoint> next;
    auto results = on_ranks(any_layout(dice), all, [&](const Shard& shard, Ranks& ranks) {
      Interrupter observer(saved, ranks.rank() == ranks.size() - 1 ? steps : -1);
      auto result = work(shard, ranks, observer);
      if (ranks.rank() == 0) next = observer.saved;
      return result;
    });
    if (!results[0].stopped) return results;
    saved = next;
  }
}

TEST(Identity, HoldsAcrossStops) {
  for_all(40, [](Dice& dice) {
    const Job job(dice, dice.whole(20, 300), dice.size(10), dice.size(12));
    const auto work = [&](const Shard& shard, Ranks& ranks, Observer& observer) {
      FitResult result = fit(shard, job.options, ranks, observer);
      EXPECT_EQ(result.model.centroids.count(), job.options.clusters);
      EXPECT_FALSE(result.stopped && result.converged);
      return result;
    };
    expect_same_fit(joined(run_with_stops(dice, job.shard(), work)), fit(job.shard(), job.options));
  });
}

TEST(Identity, HoldsForASweepWhoseInertiaNeverRises) {
  for_all(12, [](Dice& dice) {
    Job job(dice, dice.whole(20, 200), dice.size(10), 1);
    job.options.start.reset();
    const std::vector<std::size_t> clusters{2, 3, 4, 5, 7};
    const auto work = [&](const Shard& shard, Ranks& ranks, Observer& observer) {
      return sweep(shard, clusters, job.options, ranks, observer);
    };
    const SweepResult actual = run_with_stops(dice, job.shard(), work)[0];
    const SweepResult expected = sweep(job.shard(), clusters, job.options);
    EXPECT_TRUE(std::ranges::equal(std::as_bytes(std::span(actual.results)),
                                   std::as_bytes(std::span(expected.results))));
    EXPECT_TRUE(std::ranges::is_sorted(actual.results, std::greater(), &Scores::inertia));
  });
}

}  // namespace
}  // namespace kmeans::test
