#include "parallel/mpi_job.hpp"

#include <array>
#include <boost/mpi/collectives/broadcast.hpp>
#include <boost/mpi/collectives/gatherv.hpp>
#include <boost/mpi/collectives/scatterv.hpp>
#include <boost/mpi/communicator.hpp>
#include <boost/mpi/environment.hpp>

#include "kmeans/mpi.hpp"
#include "parallel/launch.hpp"
#include "parallel/stretches.hpp"

namespace kmeans {
namespace {

namespace mpi = boost::mpi;

constexpr int root = 0;

mpi::communicator ranks_of_this_node() {
  MPI_Comm node = MPI_COMM_NULL;
  BOOST_MPI_CHECK_RESULT(MPI_Comm_split_type,
                         (MPI_COMM_WORLD, MPI_COMM_TYPE_SHARED, 0, MPI_INFO_NULL, &node));
  return {node, mpi::comm_take_ownership};
}

class MpiJob final : public Job {
 public:
  int rank() const override { return ranks_.rank(); }
  int size() const override { return ranks_.size(); }
  void sum(std::span<std::int64_t> values) override { ranks_.sum(values); }
  std::vector<std::byte> concatenate(std::span<const std::byte> mine) override {
    return ranks_.concatenate(mine);
  }

  void broadcast_bytes(std::string& bytes) override {
    std::uint64_t length = bytes.size();
    mpi::broadcast(world_, length, root);
    bytes.resize(length);
    for_each_piece({0, length}, round_bytes, [&](Range piece) {
      mpi::broadcast(world_, &bytes[piece.begin], static_cast<int>(piece.size()), root);
    });
  }

  void barrier() override { world_.barrier(); }
  Ranks& node() override { return node_ranks_; }
  double now() const override { return MPI_Wtime(); }
  [[noreturn]] void abort(int status) override {
    MPI_Abort(world_, status);
    std::_Exit(status);
  }

 private:
  void scatterv(const std::byte* all, const std::vector<int>& counts, std::byte* mine) override {
    auto* received = reinterpret_cast<char*>(mine);
    if (is_root()) {
      mpi::scatterv(world_, reinterpret_cast<const char*>(all), counts, received, root);
    } else {
      mpi::scatterv(world_, received, counts[rank()], root);
    }
  }

  void gatherv(const std::byte* mine, const std::vector<int>& counts, std::byte* all) override {
    const auto* sent = reinterpret_cast<const char*>(mine);
    if (is_root()) {
      mpi::gatherv(world_, sent, counts[root], reinterpret_cast<char*>(all), counts, root);
    } else {
      mpi::gatherv(world_, sent, counts[rank()], root);
    }
  }

  mpi::environment environment_{mpi::threading::funneled, /*abort_on_exception=*/false};
  mpi::communicator world_;
  mpi::communicator node_ = ranks_of_this_node();
  MpiRanks ranks_{world_};
  MpiRanks node_ranks_{node_};
};

}  // namespace

std::unique_ptr<Job> start_mpi_job() { return std::make_unique<MpiJob>(); }

std::string mpi_version() {
  std::array<char, MPI_MAX_LIBRARY_VERSION_STRING> text{};
  int length = 0;
  MPI_Get_library_version(text.data(), &length);
  const std::string version = text.data();
  return version.substr(0, version.find_first_of(",\n"));
}

}  // namespace kmeans
