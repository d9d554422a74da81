#include "core/platform.hpp"

#include <fcntl.h>
#include <sched.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <unistd.h>

#include <algorithm>
#include <chrono>
#include <cmath>
#include <cstdint>
#include <cstdlib>
#include <fstream>
#include <new>
#include <numeric>
#include <string>

#include "core/threads.hpp"

namespace kmeans {
namespace {

constexpr std::size_t cache_line = 64;
constexpr std::size_t huge_page = std::size_t{2} << 20;
/// Below this, huge pages would waste too large a share of a block.
constexpr std::size_t large_block = 2 * huge_page;

}  // namespace

void* allocate_aligned(std::size_t bytes) {
  const std::size_t alignment = bytes < large_block ? cache_line : huge_page;
  const std::size_t rounded = std::max(alignment, (bytes + alignment - 1) / alignment * alignment);
  void* memory = nullptr;
  if (rounded < bytes || posix_memalign(&memory, alignment, rounded) != 0) throw std::bad_alloc();
#ifdef __linux__
  if (alignment == huge_page) madvise(memory, rounded, MADV_HUGEPAGE);
#endif
  return memory;
}

void touch_pages([[maybe_unused]] void* memory, [[maybe_unused]] std::size_t bytes) {
#ifdef __linux__
  // In a very large block, huge pages repay even a slow fault.
  if (bytes < large_block || bytes > 128 * huge_page) return;
  const std::size_t parts = thread_count();
  parallel_for(parts, [&](std::size_t part, std::size_t) {
    const Range pages = part_of(divide_up(bytes, huge_page), parts, part);
    for (std::size_t page = pages.begin; page < pages.end; ++page) {
      char* const place = static_cast<char*>(memory) + page * huge_page;
      const auto start = std::chrono::steady_clock::now();
      *static_cast<volatile char*>(place) = 0;
      if (std::chrono::steady_clock::now() - start < std::chrono::milliseconds(2)) continue;
      madvise(place, (pages.end - page) * huge_page, MADV_NOHUGEPAGE);
      return;
    }
  });
#endif
}

std::vector<int> allowed_processors([[maybe_unused]] int process) {
  std::vector<int> processors(std::max(1L, sysconf(_SC_NPROCESSORS_ONLN)));
  std::iota(processors.begin(), processors.end(), 0);
#ifdef __linux__
  cpu_set_t allowed;
  if (sched_getaffinity(process, sizeof allowed, &allowed) == 0) {
    processors.clear();
    for (int processor = 0; processor < CPU_SETSIZE; ++processor) {
      if (CPU_ISSET(processor, &allowed)) processors.push_back(processor);
    }
  }
#endif
  return processors;
}

double processor_quota() {
  std::ifstream limit("/sys/fs/cgroup/cpu.max");
  double granted = 0;
  double period = 0;
  return limit >> granted >> period ? granted / period : INFINITY;
}

std::array<MemoryLimit, 3> memory_limits() {
  const auto machine = static_cast<std::size_t>(sysconf(_SC_PHYS_PAGES)) * sysconf(_SC_PAGESIZE);
  MemoryLimit process = {SIZE_MAX, static_cast<std::size_t>(getpid())};
  for (const auto resource : {RLIMIT_AS, RLIMIT_DATA}) {
    rlimit limit = {};
    if (getrlimit(resource, &limit) != 0) continue;
    process.bytes = std::min<rlim_t>(process.bytes, limit.rlim_cur);
  }
  // Lines are "0::PATH" for control groups of version 2, and "N:memory:PATH" for version 1.
  MemoryLimit group = {SIZE_MAX, 0};
  std::ifstream groups("/proc/self/cgroup");
  for (std::string line; std::getline(groups, line);) {
    const bool unified = line.starts_with("0::");
    if (!unified && line.find(":memory:") == std::string::npos) continue;
    const std::string root = unified ? "/sys/fs/cgroup" : "/sys/fs/cgroup/memory";
    for (std::string folder = root + line.substr(line.find('/')); folder.size() >= root.size();
         folder.resize(folder.rfind('/'))) {
      std::size_t bytes = 0;
      std::ifstream limit(folder + (unified ? "/memory.max" : "/memory.limit_in_bytes"));
      if (limit >> bytes && bytes <= group.bytes) group = {bytes, std::hash<std::string>()(folder)};
    }
  }
  return {MemoryLimit{machine, 0}, process, group};
}

int open_nameless([[maybe_unused]] const char* folder) {
#ifdef __linux__
  if (access("/proc/self/fd", X_OK) == 0) {
    return open(folder, O_TMPFILE | O_WRONLY | O_CLOEXEC, 0666);
  }
#endif
  return -1;
}

bool name_file(int descriptor, const char* path) {
  const std::string link = "/proc/self/fd/" + std::to_string(descriptor);
  return linkat(AT_FDCWD, link.c_str(), AT_FDCWD, path, AT_SYMLINK_FOLLOW) == 0;
}

}  // namespace kmeans
