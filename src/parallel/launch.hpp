// How this process was started, and whether that was sound.
#pragma once

#include <memory>
#include <optional>
#include <string>

#include "parallel/job.hpp"

namespace kmeans {

/// Starts MPI if a launcher started this process. Throws `Error` if several copies were started
/// that cannot reach each other, since each would do all the work and write the same files.
std::unique_ptr<Job> start_job();

/// The MPI library in use, or "none".
std::string mpi_version();

/// Sets this rank's thread count: `wanted`, else OMP_NUM_THREADS, else its share of the processors
/// that it may run on. Returns a warning if threads starve or processors idle on any rank, or "".
std::string set_up_threads(Job& job, std::optional<int> wanted);

int count_nodes(Job& job);

}  // namespace kmeans
