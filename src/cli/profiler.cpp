#include "cli/profiler.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <chrono>
#include <numeric>

#include "core/collectives.hpp"

namespace kmeans {
namespace {

const auto program_start = std::chrono::steady_clock::now();

/// Beyond this a rank keeps only its outermost phases, so that memory and the trace stay bounded.
constexpr std::size_t max_events = 1'000'000;

Spread spread_over(Ranks& ranks, double seconds) {
  const std::vector<double> all = all_gather<double>(ranks, {seconds});
  const auto [min, max] = std::ranges::minmax(all);
  return {min, std::accumulate(all.begin(), all.end(), 0.0) / ranks.size(), max};
}

}  // namespace

double seconds_since_start() {
  return std::chrono::duration<double>(std::chrono::steady_clock::now() - program_start).count();
}

Profiler::Profiler(Job& job, bool tracing)
    : job_(job), tracing_(tracing), start_up_(seconds_since_start()) {
  // The ranks' clocks need not agree, so all take their zero at the same moment.
  if (tracing) job.barrier();
  origin_ = job.now();
}

void Profiler::sum(std::span<std::int64_t> values) {
  time_collective([&] { job_.sum(values); });
}

std::vector<std::byte> Profiler::concatenate(std::span<const std::byte> mine) {
  std::vector<std::byte> all;
  time_collective([&] { all = job_.concatenate(mine); });
  return all;
}

void Profiler::time_collective(const std::function<void()>& collective) {
  if (size() == 1) return collective();
  if (tracing_) {
    enter("waiting");
    job_.barrier();
    leave();
  }
  enter("communication");
  collective();
  leave();
}

void Profiler::enter(std::string_view phase) { open_.push_back({phase, job_.now() - origin_}); }

void Profiler::leave() {
  Event event = open_.back();
  open_.pop_back();
  event.end = job_.now() - origin_;
  const auto same = [&](const Event& outer) { return outer.phase == event.phase; };
  if (std::ranges::none_of(open_, same)) totals_[event.phase] += event.end - event.begin;
  if (tracing_ && (trace_.size() < max_events || open_.size() < 2)) trace_.push_back(event);
}

double Profiler::seconds(std::string_view phase) const {
  const auto total = totals_.find(phase);
  return total == totals_.end() ? 0 : total->second;
}

Balance Profiler::balance() const {
  const double waiting = seconds("waiting");
  const double communication = seconds("communication");
  return {spread_over(job_, seconds("fit") - waiting - communication), spread_over(job_, waiting),
          spread_over(job_, communication)};
}

void Profiler::write_trace(OutputFile* file) const {
  std::string text = fmt::format(
      R"({0}
{{"name":"thread_name","ph":"M","pid":0,"tid":{1},"args":{{"name":"rank {1}"}}}})",
      job_.is_root() ? trace_start : ",", rank());
  for (const Event& event : trace_) {
    text += fmt::format(R"(,
{{"name":"{}","ph":"X","pid":0,"tid":{},"ts":{:.3f},"dur":{:.3f}}})",
                        event.phase, rank(), event.begin * 1e6, (event.end - event.begin) * 1e6);
  }
  if (rank() == size() - 1) text += "\n]}\n";
  job_.gather(std::as_bytes(std::span(text)), 1, [&](auto piece) { file->write(piece); });
}

}  // namespace kmeans
