#pragma once

#include <algorithm>
#include <cstddef>
#include <functional>

#include "core/bits.hpp"
#include "core/range.hpp"
#include "kmeans/runtime.hpp"

namespace kmeans {

/// Runs `task(index, thread)` for each index below `count`, in any order; `thread` is below
/// `thread_count()`. If tasks throw, the exception of the lowest index is rethrown at the end.
void parallel_for(std::size_t count, const std::function<void(std::size_t, std::size_t)>& task);

/// Runs `task(range, thread)` on consecutive ranges of at most `grain` that cover `count` items.
template <class Task>
void parallel_ranges(std::size_t count, std::size_t grain, Task task) {
  parallel_for(divide_up(count, grain), [&](std::size_t index, std::size_t thread) {
    task(Range{index * grain, std::min(count, (index + 1) * grain)}, thread);
  });
}

}  // namespace kmeans
