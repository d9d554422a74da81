// Clustering across the processes of an MPI communicator.
#pragma once

#include <mpi.h>

#include "kmeans/ranks.hpp"

namespace kmeans {

/// The caller starts and ends MPI, with `MPI_THREAD_FUNNELED` or more, and keeps the communicator
/// alive. Only collectives are used, so the caller's own messages are safe.
class MpiRanks : public Ranks {
 public:
  explicit MpiRanks(MPI_Comm communicator);

  int rank() const override { return rank_; }
  int size() const override { return size_; }
  void sum(std::span<std::int64_t> values) override;
  std::vector<std::byte> concatenate(std::span<const std::byte> mine) override;

  /// A longer message goes in pieces, which bounds MPI's own buffers and keeps counts within `int`.
  std::size_t piece_bytes = std::size_t{64} << 20;

 private:
  MPI_Comm communicator_;
  int rank_ = 0;
  int size_ = 1;
};

}  // namespace kmeans
