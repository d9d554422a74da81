#include "cli/input_memory.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "cli/text.hpp"
#include "core/collectives.hpp"
#include "core/platform.hpp"
#include "core/threads.hpp"

namespace kmeans {

std::string in_units(double bytes) {
  std::size_t unit = 0;
  constexpr const char* units[] = {"bytes", "kB", "MB", "GB", "TB", "PB"};
  for (; bytes >= 999.5 && unit + 1 < std::size(units); ++unit) bytes /= 1000;
  return fmt::format("{:.3g} {}", bytes, units[unit]);
}

Footprint::Footprint(std::size_t all_rows, std::size_t dimensions, Element element,
                     const LoadPlan& plan, std::size_t ranks)
    : rows(part_of(all_rows, ranks, 0).size()),
      data(double(rows) * double(dimensions * size_of(element))) {
  // For each row, a 16-bit copy, bounds and labels; for each cluster, centroids and exact sums.
  const double per_row = 2.0 * double(dimensions) + 48;
  const double per_cluster = 80.0 * double(round_up(dimensions, 8)) + 256.0 * thread_count();
  total = data + double(rows) * per_row + double(std::min(plan.clusters, all_rows)) * per_cluster;
}

void check_memory(Context& context, std::size_t rows, std::size_t dimensions, Element element,
                  const LoadPlan& plan) {
  Job& job = context.job;
  const Footprint footprint(rows, dimensions, element, plan, job.size());
  const auto limits = memory_limits();
  const auto on_node = all_gather<decltype(memory_limits())>(job.node(), {limits});
  double room = INFINITY;
  for (std::size_t i = 0; i < limits.size(); ++i) {
    const auto sharers = std::count_if(on_node.begin(), on_node.end(), [&](const auto& theirs) {
      return theirs[i].pool == limits[i].pool;
    });
    room = std::min(room, double(limits[i].bytes) / double(sharers));
  }
  together(job, [&] {
    if (footprint.total > room) {
      throw Error(
          fmt::format("{} x {} values with k={} need about {} of memory a rank, but each has "
                      "{}; use more nodes, or fit on a sample with --fit-rows",
                      grouped(rows), grouped(dimensions), plan.clusters, in_units(footprint.total),
                      in_units(room)));
    }
    if (footprint.rows > max_rows_per_rank) {
      throw Error(fmt::format("a rank can hold {}; use at least {} ranks, or --fit-rows",
                              counted(max_rows_per_rank, "row"),
                              grouped(divide_up(rows, max_rows_per_rank))));
    }
  });
}

void refuse_text_beyond_memory(std::size_t bytes) {
  for (const MemoryLimit limit : memory_limits()) {
    if (bytes <= limit.bytes) continue;
    throw Error(
        fmt::format("the table needs about {} of memory on rank 0, which has {}; use more "
                    "nodes with --io parallel, or fit on a sample with --fit-rows",
                    in_units(double(bytes)), in_units(double(limit.bytes))));
  }
}

}  // namespace kmeans
