#include "core/threads.hpp"

#include <gmock/gmock.h>

#include <atomic>
#include <stdexcept>

#include "support/thread_ranks.hpp"

namespace kmeans::test {
namespace {

template <class Check>
void on_three_threads(Check check) {
  on_ranks({.threads = 3}, {}, [&](const Shard&, Ranks&) {
    check();
    with_threads(check);
    return 0;
  });
}

TEST(ParallelFor, RunsEachTaskOnceAlsoWhenNested) {
  on_three_threads([] {
    for (std::size_t count = 0; count < 40; ++count) {
      std::vector<int> runs(count, 0);
      std::atomic<int> holders[3] = {};
      parallel_for(count, [&](std::size_t index, std::size_t thread) {
        ASSERT_LT(thread, 3U);
        EXPECT_EQ(++holders[thread], 1);
        parallel_for(2, [&](std::size_t, std::size_t) { ++runs[index]; });
        --holders[thread];
      });
      EXPECT_THAT(runs, testing::Each(2));
    }
  });
}

TEST(ParallelFor, RethrowsTheFirstFailure) {
  on_three_threads([] {
    const auto fail = [](std::size_t index, std::size_t) {
      if (index >= 7) throw std::runtime_error(std::to_string(index));
    };
    EXPECT_THAT([&] { parallel_for(50, fail); }, testing::ThrowsMessage<std::runtime_error>("7"));
    EXPECT_NO_THROW(parallel_for(7, fail));
  });
}

}  // namespace
}  // namespace kmeans::test
