#pragma once

#include <memory>

#include "parallel/job.hpp"

namespace kmeans {

/// Starts MPI, which ends with the job. Null in a build without MPI.
std::unique_ptr<Job> start_mpi_job();

}  // namespace kmeans
