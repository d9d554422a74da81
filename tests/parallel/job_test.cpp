// Runs on any number of ranks, which go through the tests together.
#include <gmock/gmock.h>

#include <numeric>

#include "core/collectives.hpp"
#include "kmeans/kmeans.hpp"
#include "kmeans/mpi.hpp"
#include "parallel/broadcast.hpp"
#include "parallel/mpi_job.hpp"

namespace kmeans {
namespace {

using testing::ThrowsMessage;
using Numbers = std::vector<std::int64_t>;

Job* job = nullptr;

/// Rank 1 has nothing, and the others ever more.
std::int64_t length_of(int rank) { return rank == 1 ? 0 : 5 + 11 * rank; }

std::int64_t length_before(int rank) {
  return rank == 0 ? 0 : length_of(rank - 1) + length_before(rank - 1);
}

Numbers counting(std::int64_t first, std::int64_t length) {
  Numbers numbers(length);
  std::iota(numbers.begin(), numbers.end(), first);
  return numbers;
}

Numbers my_stretch() { return counting(length_before(job->rank()), length_of(job->rank())); }
Numbers whole_stream() { return counting(0, length_before(job->size())); }

class InRounds : public testing::TestWithParam<std::size_t> {
  void SetUp() override { job->round_bytes = GetParam(); }
};
INSTANTIATE_TEST_SUITE_P(OfBytes, InRounds, testing::Values(1, 29, 1 << 20));

TEST_P(InRounds, ScatterDealsUnevenStretches) {
  const Numbers all = whole_stream();
  Numbers mine(length_of(job->rank()));
  std::uint64_t expected_offset = 0;
  job->scatter(std::as_writable_bytes(std::span(mine)), 8, [&](auto offset, auto piece) {
    EXPECT_EQ(offset, expected_offset);
    EXPECT_EQ(piece.size() % 8, 0U);
    EXPECT_LE(piece.size(), std::max<std::size_t>(8, GetParam()));
    std::memcpy(piece.data(), &all[offset / 8], piece.size());
    expected_offset += piece.size();
  });
  EXPECT_EQ(mine, my_stretch());
}

TEST_P(InRounds, GatherKeepsRankOrder) {
  const Numbers mine = my_stretch();
  Numbers all;
  job->gather(std::as_bytes(std::span(mine)), 8, [&](auto piece) {
    const auto* numbers = reinterpret_cast<const std::int64_t*>(piece.data());
    all.insert(all.end(), numbers, numbers + piece.size() / 8);
  });
  EXPECT_EQ(all, job->is_root() ? whole_stream() : Numbers());
}

TEST_P(InRounds, AFailureOfTheRootReachesAll) {
  Numbers mine = my_stretch();
  const auto bytes = std::as_writable_bytes(std::span(mine));
  EXPECT_THAT([&] { job->scatter(bytes, 8, [](auto, auto) { throw Error("unreadable"); }); },
              ThrowsMessage<SharedError>("unreadable"));
  EXPECT_THAT([&] { job->gather(bytes, 8, [](auto) { throw Error("disk full"); }); },
              ThrowsMessage<SharedError>("disk full"));
}

TEST_P(InRounds, BroadcastCarriesSerialisedValues) {
  const std::vector<std::string> names{"length", "", std::string(100, '\0')};
  std::vector<std::string> value = job->is_root() ? names : std::vector<std::string>{"old"};
  broadcast(*job, value);
  EXPECT_EQ(value, names);
}

TEST(MpiRanks, LongMessagesGoInPieces) {
  MpiRanks ranks(MPI_COMM_WORLD);
  ranks.piece_bytes = 24;
  EXPECT_EQ(all_gather(ranks, my_stretch()), whole_stream());

  Numbers sums = counting(-5, 11);
  Numbers expected = sums;
  for (std::int64_t& sum : sums) sum *= (std::int64_t{1} << 40) * (ranks.rank() + 1);
  for (std::int64_t& sum : expected)
    sum *= (std::int64_t{1} << 39) * ranks.size() * (ranks.size() + 1);
  ranks.sum(sums);
  EXPECT_EQ(sums, expected);
}

TEST(MpiRanks, FitsOnTheCallersOwnCommunicator) {
  MPI_Comm half = MPI_COMM_NULL;
  MPI_Comm_split(MPI_COMM_WORLD, job->rank() % 2, 0, &half);
  MpiRanks ranks(half);
  const double row = ranks.rank() + 100 * (job->rank() % 2);
  FitOptions options;
  options.clusters = 1;
  const FitResult result = fit({{&row, Element::float64, 1, 1}}, options, ranks);
  EXPECT_EQ(result.model.centroids[0][0], (ranks.size() - 1) / 2.0 + 100 * (job->rank() % 2));
  MPI_Comm_free(&half);
}

}  // namespace
}  // namespace kmeans

int main(int count, char** words) {
  testing::InitGoogleTest(&count, words);
  const auto job = kmeans::start_mpi_job();
  kmeans::job = job.get();
  return RUN_ALL_TESTS();
}
