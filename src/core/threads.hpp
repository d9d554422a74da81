#pragma once

#include <algorithm>
#include <cstddef>
#include <functional>

#include "core/bits.hpp"
#include "core/range.hpp"
#include "kmeans/runtime.hpp"

namespace kmeans {

using Task = std::function<void(std::size_t index, std::size_t thread)>;

/// Runs `work` on this thread while the others stand by, which makes its loops cheaper.
void with_threads(const std::function<void()>& work);

/// Runs `task(index, thread)` for each index below `count`, in any order; `thread` is below
/// `thread_count()`. If tasks throw, the exception of the lowest index is rethrown at the end.
void parallel_for(std::size_t count, const Task& task);

/// Runs `task(range, thread)` on consecutive ranges of at most `grain` that cover `count` items.
template <class RangeTask>
void parallel_ranges(std::size_t count, std::size_t grain, RangeTask task) {
  parallel_for(divide_up(count, grain), [&](std::size_t index, std::size_t thread) {
    task(Range{index * grain, std::min(count, (index + 1) * grain)}, thread);
  });
}

}  // namespace kmeans
