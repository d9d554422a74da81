// Settings of the whole process. They change the time that a fit takes, never its result.
#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace kmeans {

/// Threads per rank. The default is OpenMP's.
int thread_count();
void set_thread_count(int threads);

/// The instruction sets that were built, and those of them that this CPU runs; best first.
std::vector<std::string> built_simd();
std::vector<std::string> supported_simd();

/// The instruction set in use.
std::string chosen_simd();

/// Uses nothing above `name`, one of `built_simd()`. Throws `Error` for any other name.
void limit_simd(std::string_view name);

}  // namespace kmeans
