#include "cli/verify.hpp"

#include <fmt/format.h>

#include <functional>
#include <numeric>

#include "cluster/matching.hpp"

namespace kmeans {
namespace {

/// On the root, all ranks' items.
template <class T>
std::vector<T> gathered(Job& job, std::span<const T> mine) {
  std::vector<T> all;
  job.gather(std::as_bytes(mine), sizeof(T), [&](std::span<const std::byte> piece) {
    const T* items = reinterpret_cast<const T*>(piece.data());
    all.insert(all.end(), items, items + piece.size() / sizeof(T));
  });
  return all;
}

}  // namespace

Verification verify(Job& job, const Shard& shard, FitOptions options, const FitResult& result) {
  RowsView rows = shard.rows;
  const auto bytes = gathered<std::byte>(job, {rows.row(0), rows.count * rows.row_bytes()});
  const auto weights = gathered(job, shard.weights);
  const auto labels = gathered<Label>(job, result.labels);
  rows.data = bytes.data();
  rows.count = labels.size();
  options.algorithm = Algorithm::reference;

  Verification figures;
  job.on_root([&] {
    const int threads = thread_count();
    set_thread_count(1);
    const double start = job.now();
    const FitResult reference = fit({rows, weights}, options);
    figures.reference_seconds = job.now() - start;
    set_thread_count(threads);

    figures.max_distance =
        max_distance(*pair_up(result.model.centroids, reference.model.centroids));
    const std::size_t other_labels =
        std::transform_reduce(labels.begin(), labels.end(), reference.labels.begin(),
                              std::size_t{0}, std::plus(), std::not_equal_to());
    if (result.model != reference.model || other_labels > 0 ||
        result.inertia != reference.inertia || result.iterations != reference.iterations) {
      throw Error(fmt::format(
          "the fit differs from the serial reference: paired centroids up to {} apart, {} other "
          "labels, inertia {} against {}, {} iterations against {}; this is a fault in kmeans_mpi "
          "or the hardware, so please report it",
          figures.max_distance, other_labels, result.inertia, reference.inertia, result.iterations,
          reference.iterations));
    }
  });
  return figures;
}

}  // namespace kmeans
