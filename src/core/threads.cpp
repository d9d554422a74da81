#include "core/threads.hpp"

#ifdef _OPENMP
#include <omp.h>

#include <atomic>
#include <chrono>
#include <exception>
#include <memory>
#include <mutex>
#include <thread>
#include <utility>
#include <vector>
#endif

namespace kmeans {
namespace {

void serial_for(std::size_t count, const Task& task) {
  for (std::size_t index = 0; index < count; ++index) task(index, 0);
}

}  // namespace

#ifdef _OPENMP

namespace {

/// Deals tasks to the threads of one OpenMP region. A region a loop would end in a barrier, and so
/// wait for a thread that has lost its core even if it holds no task: with one other program
/// running, a fit of thousands of short loops then takes many times as long.
class Crew {
 public:
  explicit Crew(std::size_t threads) : shares_(threads) {}

  /// For the first thread.
  void run(std::size_t count, const Task& task) {
    task_ = &task;
    failed_index_ = count;
    unfinished_ = count;
    for (std::size_t thread = 0; thread < shares_.size(); ++thread) {
      const Range share = part_of(count, shares_.size(), thread);
      shares_[thread].next = share.begin;
      shares_[thread].end = share.end;
    }
    announce(static_cast<std::int64_t>(count));
    work(0);
    while (!awaited([&] { return unfinished_ == 0; })) std::this_thread::sleep_for(patience / 8);
    if (failure_) std::rethrow_exception(std::exchange(failure_, nullptr));
  }
  void dismiss() { announce(-1); }

  /// For the others, until they are dismissed.
  void serve(std::size_t thread) {
    while (unclaimed_ >= 0) {
      work(thread);
      if (!awaited([&] { return unclaimed_ != 0; })) unclaimed_.wait(0);
    }
  }

 private:
  static constexpr std::chrono::microseconds patience{1000};

  /// Polls for a short while, and offers the core to others for most of it.
  template <class Done>
  static bool awaited(Done done) {
    const auto start = std::chrono::steady_clock::now();
    while (!done()) {
      const auto waited = std::chrono::steady_clock::now() - start;
      if (waited > patience) return false;
      if (waited > patience / 20) std::this_thread::yield();
    }
    return true;
  }

  void announce(std::int64_t tasks) {
    unclaimed_ = tasks;
    unclaimed_.notify_all();
  }

  /// For a thread that has claimed a task. It takes its own share first, so that from one loop to
  /// the next it meets the data that its cache holds. `owner` is where it last found one.
  std::size_t pick(std::size_t& owner) {
    for (;; owner = (owner + 1) % shares_.size()) {
      const std::size_t index = shares_[owner].next++;
      if (index < shares_[owner].end) return index;
    }
  }

  void work(std::size_t thread) {
    std::size_t owner = thread;
    for (std::int64_t left = unclaimed_; left > 0;) {
      if (!unclaimed_.compare_exchange_weak(left, left - 1)) continue;
      const std::size_t index = pick(owner);
      try {
        (*task_)(index, thread);
      } catch (...) {
        const std::lock_guard lock(failure_mutex_);
        if (index < failed_index_) {
          failed_index_ = index;
          failure_ = std::current_exception();
        }
      }
      --unfinished_;
      left = unclaimed_;
    }
  }

  struct alignas(64) Share {
    std::atomic<std::size_t> next;
    std::size_t end;
  };

  // These are not set again while any task is claimed.
  const Task* task_ = nullptr;
  std::vector<Share> shares_;

  std::atomic<std::int64_t> unclaimed_ = 0;
  std::atomic<std::size_t> unfinished_ = 0;
  std::mutex failure_mutex_;
  std::size_t failed_index_ = 0;
  std::exception_ptr failure_;
};

thread_local bool in_crew = false;
/// The crew that this thread leads, unless it is inside a task.
thread_local Crew* idle_crew = nullptr;

}  // namespace

int thread_count() { return omp_get_max_threads(); }
void set_thread_count(int threads) { omp_set_num_threads(threads); }

void with_threads(const std::function<void()>& work) {
  if (in_crew || thread_count() == 1) return work();
  const int threads = thread_count();
  Crew crew(threads);
  std::exception_ptr failure;
#pragma omp parallel
  {
    in_crew = true;
    set_thread_count(threads);  // OMP_NUM_THREADS may give nested regions another count.
    if (omp_get_thread_num() == 0) {
      idle_crew = &crew;
      try {
        work();
      } catch (...) {
        failure = std::current_exception();
      }
      idle_crew = nullptr;
      crew.dismiss();
    } else {
      crew.serve(omp_get_thread_num());
    }
    in_crew = false;
  }
  if (failure) std::rethrow_exception(failure);
}

void parallel_for(std::size_t count, const Task& task) {
  if (count <= 1 || thread_count() == 1) return serial_for(count, task);
  with_threads([&] {
    if (idle_crew == nullptr) return serial_for(count, task);
    const std::unique_ptr<Crew, void (*)(Crew*)> busy(std::exchange(idle_crew, nullptr),
                                                      [](Crew* crew) { idle_crew = crew; });
    busy->run(count, task);
  });
}

#else

int thread_count() { return 1; }
void set_thread_count(int /*threads*/) {}
void with_threads(const std::function<void()>& work) { work(); }
void parallel_for(std::size_t count, const Task& task) { serial_for(count, task); }

#endif

}  // namespace kmeans
