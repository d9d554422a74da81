#include "parallel/launch.hpp"
#include "parallel/mpi_job.hpp"

namespace kmeans {

std::unique_ptr<Job> start_mpi_job() { return nullptr; }
std::string mpi_version() { return "none"; }

}  // namespace kmeans
