#include "core/threads.hpp"

#ifdef _OPENMP
#include <omp.h>
#endif

#include <exception>

namespace kmeans {

#ifdef _OPENMP

int thread_count() { return omp_get_max_threads(); }
void set_thread_count(int threads) { omp_set_num_threads(threads); }

void parallel_for(std::size_t count, const std::function<void(std::size_t, std::size_t)>& task) {
  if (count == 1) return task(0, 0);
  std::exception_ptr failure;
  std::size_t failed_index = count;
#pragma omp parallel for schedule(dynamic) if (count > 1)
  for (std::size_t index = 0; index < count; ++index) {
    try {
      task(index, omp_get_thread_num());
    } catch (...) {
#pragma omp critical
      if (index < failed_index) {
        failed_index = index;
        failure = std::current_exception();
      }
    }
  }
  if (failure) std::rethrow_exception(failure);
}

#else

int thread_count() { return 1; }
void set_thread_count(int /*threads*/) {}

void parallel_for(std::size_t count, const std::function<void(std::size_t, std::size_t)>& task) {
  for (std::size_t index = 0; index < count; ++index) task(index, 0);
}

#endif

}  // namespace kmeans
