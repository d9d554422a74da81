#include "parallel/launch.hpp"

#include <fmt/format.h>
#include <omp.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <cstdlib>

#include "core/collectives.hpp"
#include "core/platform.hpp"
#include "kmeans/error.hpp"
#include "kmeans/runtime.hpp"
#include "parallel/mpi_job.hpp"

namespace kmeans {
namespace {

bool is_set(const char* variable) { return std::getenv(variable) != nullptr; }

/// The value of an environment variable, or 0.
long number_in(const char* variable) {
  const char* text = std::getenv(variable);
  return text == nullptr ? 0 : std::max(0L, std::strtol(text, nullptr, 10));
}

bool started_by_open_mpi() { return is_set("OMPI_COMM_WORLD_SIZE"); }

/// How many copies of this process were started. SLURM_NTASKS does not tell: it is also set for a
/// serial command in a batch script.
long copies_started() {
  for (const char* variable : {"OMPI_COMM_WORLD_SIZE", "PMI_SIZE", "SLURM_STEP_NUM_TASKS"}) {
    if (is_set(variable)) return number_in(variable);
  }
  return 1;
}

std::string why_apart() {
  if (mpi_version() == "none") {
    return "this build has no MPI; build with -DKMEANS_WITH_MPI=ON, or start one process";
  }
  if (is_set("SLURM_STEP_NUM_TASKS") && !started_by_open_mpi()) {
    return "start them with srun --mpi=pmix or with mpiexec (for separate runs, unset "
           "SLURM_STEP_NUM_TASKS)";
  }
  return fmt::format("use the mpiexec of the MPI that this was built with ({})", mpi_version());
}

/// The processors that this rank's threads may run on.
std::vector<int> own_processors() {
  // Under OMP_PROC_BIND the main thread is already bound to the first place.
  std::vector<int> processors;
  for (int place = 0; place < omp_get_num_places(); ++place) {
    std::vector<int> more(omp_get_place_num_procs(place));
    omp_get_place_proc_ids(place, more.data());
    processors.insert(processors.end(), more.begin(), more.end());
  }
  return processors.empty() ? allowed_processors() : processors;
}

/// The processors of one node, as one rank sees them.
struct Processors {
  explicit Processors(Ranks& node) {
    const std::vector<int> mine = own_processors();
    std::vector<int> all = all_gather(node, mine);
    std::sort(all.begin(), all.end());
    double sum = 0;
    for (const int processor : mine) {
      const auto [first, last] = std::equal_range(all.begin(), all.end(), processor);
      sum += 1.0 / static_cast<double>(last - first);
    }
    sum = std::min(sum, std::ceil(processor_quota()) / node.size());
    allowed = static_cast<int>(mine.size());
    share = std::max(1, static_cast<int>(sum + 1e-6));
    in_use = static_cast<int>(std::unique(all.begin(), all.end()) - all.begin());
  }

  int allowed = 0;
  /// Of those allowed, with each processor divided among the ranks that may run on it.
  int share = 0;
  /// Allowed to any rank.
  int in_use = 0;
};

std::string starvation_warning(const Job& job, const Processors& processors, int threads) {
  if (threads <= processors.share) return "";
  const bool bound = processors.allowed < sysconf(_SC_NPROCESSORS_ONLN);
  if (bound && threads > processors.allowed) {
    return fmt::format(
        "rank {0} is bound to {1} of its node's processors, so its {2} threads take turns; start "
        "it with mpiexec --bind-to none (or --map-by slot:PE={2}) or srun --cpus-per-task={2}",
        job.rank(), processors.allowed, threads);
  }
  return fmt::format(
      "rank {0} has {1} threads but a share of {2} of its node's processors, so they take turns; "
      "use --threads {2}",
      job.rank(), threads, processors.share);
}

/// Open MPI binds each of one or two ranks to a single core, however many there are.
std::string idleness_warning(const Processors& processors) {
  if (!started_by_open_mpi()) return "";
  const double offered =
      std::min(static_cast<double>(allowed_processors(getppid()).size()), processor_quota());
  if (processors.in_use * 2 > offered) return "";
  return fmt::format(
      "the ranks are bound to {} of their node's {} processors; to use all, start them with "
      "mpiexec --bind-to none",
      processors.in_use, offered);
}

}  // namespace

std::unique_ptr<Job> start_job() {
  // Without a launcher MPI would take 0.3 s to find that it is alone.
  const bool launched = started_by_open_mpi() || is_set("PMIX_RANK") || is_set("PMI_RANK");
  std::unique_ptr<Job> job = launched ? start_mpi_job() : nullptr;
  if (!job) job = std::make_unique<Job>();
  if (job->size() == 1 && copies_started() > 1) {
    throw Error(fmt::format("{} copies were started that cannot reach each other: {}",
                            copies_started(), why_apart()));
  }
  if (const long bytes = number_in("KMEANS_ROUND_BYTES"); bytes > 0) {
    job->round_bytes = std::min<std::size_t>(job->round_bytes, bytes);
  }
  return job;
}

std::string set_up_threads(Job& job, std::optional<int> wanted) {
  const Processors processors(job.node());
  if (!wanted && number_in("OMP_NUM_THREADS") > 0) wanted = thread_count();
  int share = processors.share;
  // Where Slurm does not bind its tasks, the other processors belong to other jobs.
  if (const long granted = number_in("SLURM_CPUS_PER_TASK"); granted > 0) {
    share = static_cast<int>(std::min<long>(share, granted));
  }
  set_thread_count(wanted.value_or(share));
  const std::string warning =
      wanted ? starvation_warning(job, processors, *wanted) : idleness_warning(processors);
  return failure_of([&] { agree(job, warning); });
}

int count_nodes(Job& job) {
  std::array<std::int64_t, 1> leaders{job.node().rank() == 0};
  job.sum(leaders);
  return static_cast<int>(leaders[0]);
}

}  // namespace kmeans
