// What POSIX does not offer. No other file makes Linux-only calls.
#pragma once

#include <cstddef>

namespace kmeans {

/// Cache-line aligned memory, to be released with `std::free`. Large blocks ask for huge pages,
/// because first-touch page faults otherwise outweigh a whole iteration.
void* allocate_aligned(std::size_t bytes);

}  // namespace kmeans
