#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

namespace kmeans {

/// The processes that share a job, as far as clustering needs them. This class is the job of one
/// process; `MpiRanks` is that of a communicator. All ranks make the same calls in the same order.
class Ranks {
 public:
  virtual ~Ranks() = default;

  virtual int rank() const { return 0; }
  virtual int size() const { return 1; }

  /// Replaces each element by its sum over all ranks: one all-reduce.
  virtual void sum(std::span<std::int64_t> /*values*/) {}

  /// Every rank's bytes, of any length, in rank order.
  virtual std::vector<std::byte> concatenate(std::span<const std::byte> mine) {
    return {mine.begin(), mine.end()};
  }
};

/// This process alone.
inline Ranks& single_process() {
  static Ranks alone;
  return alone;
}

}  // namespace kmeans
