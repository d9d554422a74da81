#pragma once

#include <initializer_list>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "cli/profiler.hpp"

namespace kmeans {

/// How a run was laid out, how long it took and what it wrote. All ranks make the same calls.
struct RunFacts {
  RunFacts() = default;
  explicit RunFacts(Job& job);

  void take_times(const Profiler& profiler, std::initializer_list<const char*> phases);

  int ranks = 1;
  int nodes = 1;
  int threads = 1;
  std::string simd;
  /// By phase, then "total".
  std::vector<std::pair<std::string, double>> seconds;
  /// With --profile.
  std::optional<Balance> balance;
  std::string folder;
  std::vector<std::string> files;
  /// With --checkpoint.
  std::string fingerprint;
};

}  // namespace kmeans
