// What POSIX does not offer. No other file makes Linux-only calls.
#pragma once

#include <array>
#include <cstddef>
#include <vector>

namespace kmeans {

/// Cache-line aligned memory, to be released with `std::free`. Large blocks ask for huge pages,
/// because first-touch page faults otherwise outweigh a whole iteration.
void* allocate_aligned(std::size_t bytes);

/// Faults in a fresh block from `allocate_aligned`, in huge pages for as long as those are quick.
/// They can be ten times slower than small ones where the kernel must first compact memory, or a
/// hypervisor hand it back.
void touch_pages(void* memory, std::size_t bytes);

/// The processors that a process may run on; 0 stands for this one.
std::vector<int> allowed_processors(int process = 0);

/// How many processors' time a container grants this process; infinite if there is no limit.
double processor_quota();

/// The bytes that this process may use, and an identifier that is the same for all processes of
/// this machine that draw on them.
struct MemoryLimit {
  std::size_t bytes = 0;
  std::size_t pool = 0;
};

/// Those of the machine, of the process itself, and of its container or batch job; in this order.
std::array<MemoryLimit, 3> memory_limits();

/// Opens a new file in `folder` that has no name, and so vanishes with a killed process. Returns
/// -1 where the file system has no such files.
int open_nameless(const char* folder);

/// Gives such a file a name that is not taken. Returns false and sets `errno` on failure.
bool name_file(int descriptor, const char* path);

}  // namespace kmeans
