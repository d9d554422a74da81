// What a fit would cost with a core for each rank and a free network. The ranks are threads, and
// the time between two collectives is the most CPU time that any of them used.
//   cost_probe RANKS ROWS DIMENSIONS CLUSTERS SPREAD ITERATIONS
#include <algorithm>
#include <barrier>
#include <cstdio>
#include <ctime>
#include <functional>
#include <map>
#include <mutex>
#include <string>
#include <thread>

#include "cluster/blobs.hpp"
#include "core/range.hpp"
#include "kmeans/kmeans.hpp"

namespace kmeans {
namespace {

struct Cost {
  double seconds = 0;
  std::size_t sums = 0, summed_bytes = 0, gathers = 0, gathered_bytes = 0;
};

struct Meeting {
  explicit Meeting(int size) : barrier(size), seconds(size), posts(size) {}
  std::barrier<> barrier;
  std::vector<double> seconds;
  std::vector<std::span<const std::byte>> posts;
  std::mutex mutex;
  std::vector<std::int64_t> total;
  std::map<std::string, Cost> costs;
};

double cpu_seconds() {
  timespec time{};
  clock_gettime(CLOCK_THREAD_CPUTIME_ID, &time);
  return static_cast<double>(time.tv_sec) + 1e-9 * static_cast<double>(time.tv_nsec);
}

class MeteredRank final : public Ranks, public Observer {
 public:
  MeteredRank(Meeting& meeting, int rank) : meeting_(meeting), rank_(rank) {}

  int rank() const override { return rank_; }
  int size() const override { return static_cast<int>(meeting_.posts.size()); }

  void sum(std::span<std::int64_t> values) override {
    std::vector<std::int64_t>& total = meeting_.total;
    meet([&](Cost& cost) {
      if (rank_ == 0) total.assign(values.size(), 0);
      meeting_.barrier.arrive_and_wait();
      {
        const std::scoped_lock lock(meeting_.mutex);
        std::ranges::transform(values, total, total.begin(), std::plus());
      }
      meeting_.barrier.arrive_and_wait();
      std::ranges::copy(total, values.begin());
      ++cost.sums;
      cost.summed_bytes += values.size_bytes();
    });
  }

  std::vector<std::byte> concatenate(std::span<const std::byte> mine) override {
    meeting_.posts[rank_] = mine;
    std::vector<std::byte> all;
    meet([&](Cost& cost) {
      for (const auto post : meeting_.posts) all.insert(all.end(), post.begin(), post.end());
      ++cost.gathers;
      cost.gathered_bytes += all.size();
    });
    return all;
  }

  void enter(std::string_view phase) override {
    if (depth_++ == 0) phase_ = phase;
  }
  void leave() override {
    if (--depth_ == 0) meet([](Cost&) {});
  }

 private:
  /// Runs `exchange` off the clock.
  void meet(const std::function<void(Cost&)>& exchange) {
    meeting_.seconds[rank_] = cpu_seconds() - began_;
    meeting_.barrier.arrive_and_wait();
    Cost uncounted;
    Cost& cost = rank_ == 0 ? meeting_.costs[phase_] : uncounted;
    cost.seconds += std::ranges::max(meeting_.seconds);
    exchange(cost);
    meeting_.barrier.arrive_and_wait();
    began_ = cpu_seconds();
  }

  Meeting& meeting_;
  int rank_;
  int depth_ = 0;
  std::string phase_ = "prepare";
  double began_ = cpu_seconds();
};

void probe(int ranks, const BlobShape& shape, std::int64_t iterations) {
  const Blobs blobs(shape);
  FitOptions options;
  options.clusters = shape.blobs;
  options.max_iterations = iterations;
  options.convergence_threshold = 0;
  options.algorithm = Algorithm::brute;

  Meeting meeting(ranks);
  std::vector<std::thread> threads(ranks);
  for (int rank = 0; rank < ranks; ++rank) {
    threads[rank] = std::thread([&, rank] {
      set_thread_count(1);
      const Range mine = part_of(shape.rows, ranks, rank);
      Matrix rows(mine.size(), shape.dimensions);
      blobs.generate(mine.begin, rows.values);
      MeteredRank metered(meeting, rank);
      fit({rows.view()}, options, metered, metered);
    });
  }
  for (std::thread& thread : threads) thread.join();
  for (const auto& [phase, cost] : meeting.costs) {
    std::printf("%s,%.6f,%zu,%zu,%zu,%zu\n", phase.c_str(), cost.seconds, cost.sums,
                cost.summed_bytes, cost.gathers, cost.gathered_bytes);
  }
}

}  // namespace
}  // namespace kmeans

int main(int argc, char** argv) {
  if (argc != 7) return 2;
  kmeans::probe(std::stoi(argv[1]),
                {std::stoul(argv[2]), std::stoul(argv[3]), std::stoul(argv[4]), std::stod(argv[5])},
                std::stol(argv[6]));
}
