// A job whose ranks are threads, so that tests of the engine need no MPI.
#pragma once

#include <barrier>
#include <cstring>
#include <future>
#include <vector>

#include "core/range.hpp"
#include "kmeans/kmeans.hpp"

namespace kmeans::test {

class ThreadRanks final : public Ranks {
 public:
  struct Exchange {
    explicit Exchange(int size) : posts(size), barrier(size) {}
    std::vector<std::span<const std::byte>> posts;
    std::barrier<> barrier;
  };

  ThreadRanks(Exchange& exchange, int rank) : exchange_(exchange), rank_(rank) {}

  int rank() const override { return rank_; }
  int size() const override { return static_cast<int>(exchange_.posts.size()); }

  void sum(std::span<std::int64_t> values) override {
    const std::vector<std::byte> all = concatenate(std::as_bytes(values));
    std::ranges::fill(values, 0);
    for (std::size_t i = 0; i < all.size() / sizeof(std::int64_t); ++i) {
      std::int64_t value = 0;
      std::memcpy(&value, &all[i * sizeof value], sizeof value);
      values[i % values.size()] += value;
    }
  }

  std::vector<std::byte> concatenate(std::span<const std::byte> mine) override {
    ++collectives;
    exchange_.posts[rank_] = mine;
    exchange_.barrier.arrive_and_wait();
    std::vector<std::byte> all;
    for (const auto post : exchange_.posts) all.insert(all.end(), post.begin(), post.end());
    exchange_.barrier.arrive_and_wait();
    return all;
  }

  int collectives = 0;

 private:
  Exchange& exchange_;
  int rank_;
};

struct Layout {
  int ranks = 1;
  int threads = 1;
};

/// Each rank's result of `work(shard, ranks)` on its part of `all`.
template <class Work>
auto on_ranks(const Layout& layout, const Shard& all, Work work) {
  using Result = std::invoke_result_t<Work, Shard, ThreadRanks&>;
  ThreadRanks::Exchange exchange(layout.ranks);
  std::vector<std::future<Result>> futures(layout.ranks);
  for (int rank = 0; rank < layout.ranks; ++rank) {
    futures[rank] = std::async(std::launch::async, [&, rank] {
      set_thread_count(layout.threads);
      ThreadRanks ranks(exchange, rank);
      const Range mine = part_of(all.rows.count, layout.ranks, rank);
      const auto weights =
          all.weights.empty() ? all.weights : all.weights.subspan(mine.begin, mine.size());
      return work(Shard{all.rows.slice(mine.begin, mine.size()), weights}, ranks);
    });
  }
  std::vector<Result> results;
  results.reserve(futures.size());
  for (auto& future : futures) results.push_back(future.get());
  return results;
}

/// Rank 0's result, with the labels of all.
inline FitResult joined(std::vector<FitResult> parts) {
  for (std::size_t rank = 1; rank < parts.size(); ++rank) {
    parts[0].labels.insert(parts[0].labels.end(), parts[rank].labels.begin(),
                           parts[rank].labels.end());
  }
  return parts[0];
}

inline FitResult fit_on(const Layout& layout, const Shard& all, const FitOptions& options) {
  return joined(on_ranks(
      layout, all, [&](const Shard& shard, Ranks& ranks) { return fit(shard, options, ranks); }));
}

}  // namespace kmeans::test
