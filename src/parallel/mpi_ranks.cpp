#include <algorithm>
#include <boost/mpi/collectives/all_reduce.hpp>
#include <boost/mpi/communicator.hpp>
#include <numeric>

#include "kmeans/mpi.hpp"
#include "parallel/stretches.hpp"

namespace kmeans {

/// Merges two ranks' partial sums, one fixed-point limb at a time. Limbs have headroom and never
/// carry, so MPI may cut a message anywhere and merge the ranks in any order.
struct MergeLimbs {
  std::int64_t operator()(std::int64_t a, std::int64_t b) const {
    return static_cast<std::int64_t>(static_cast<std::uint64_t>(a) + static_cast<std::uint64_t>(b));
  }
};

}  // namespace kmeans

template <>
struct boost::mpi::is_commutative<kmeans::MergeLimbs, std::int64_t> : boost::mpl::true_ {};

namespace kmeans {

MpiRanks::MpiRanks(MPI_Comm communicator) : communicator_(communicator) {
  MPI_Comm_rank(communicator_, &rank_);
  MPI_Comm_size(communicator_, &size_);
}

void MpiRanks::sum(std::span<std::int64_t> values) {
  const boost::mpi::communicator ranks(communicator_, boost::mpi::comm_attach);
  for_each_piece({0, values.size()}, piece_bytes / sizeof(std::int64_t), [&](Range piece) {
    boost::mpi::all_reduce(ranks, boost::mpi::inplace(&values[piece.begin]),
                           static_cast<int>(piece.size()), MergeLimbs());
  });
}

std::vector<std::byte> MpiRanks::concatenate(std::span<const std::byte> mine) {
  const std::uint64_t length = mine.size();
  std::vector<std::uint64_t> lengths(size_);
  BOOST_MPI_CHECK_RESULT(
      MPI_Allgather, (&length, 1, MPI_UINT64_T, lengths.data(), 1, MPI_UINT64_T, communicator_));
  const Stretches stretches({lengths.begin(), lengths.end()});
  std::vector<std::byte> all(stretches.total());
  std::copy(mine.begin(), mine.end(), all.data() + stretches.of(rank_).begin);
  for_each_piece({0, all.size()}, piece_bytes, [&](Range piece) {
    const std::vector<int> counts = stretches.counts_within(piece);
    std::vector<int> offsets(size_);
    std::exclusive_scan(counts.begin(), counts.end(), offsets.begin(), 0);
    BOOST_MPI_CHECK_RESULT(MPI_Allgatherv,
                           (MPI_IN_PLACE, 0, MPI_BYTE, &all[piece.begin], counts.data(),
                            offsets.data(), MPI_BYTE, communicator_));
  });
  return all;
}

}  // namespace kmeans
