#include "cli/run_facts.hpp"

#include "kmeans/runtime.hpp"
#include "parallel/launch.hpp"

namespace kmeans {

RunFacts::RunFacts(Job& job)
    : ranks(job.size()), nodes(count_nodes(job)), threads(thread_count()), simd(chosen_simd()) {}

void RunFacts::take_times(const Profiler& profiler, std::initializer_list<const char*> phases) {
  if (profiler.tracing()) balance = profiler.balance();
  seconds.emplace_back("start", profiler.start_up());
  for (const char* phase : phases) seconds.emplace_back(phase, profiler.seconds(phase));
  seconds.emplace_back("total", seconds_since_start());
}

}  // namespace kmeans
