#include "cli/monitor.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <filesystem>
#include <fstream>

#include "cli/text.hpp"

namespace kmeans {
namespace {

bool is_trace(const std::string& path) {
  std::string start(Profiler::trace_start.size(), '\0');
  if (std::filesystem::is_regular_file(path))
    std::ifstream(path).read(start.data(), std::ssize(start));
  return start == Profiler::trace_start;
}

/// Creates the file's folder, which is often the result folder of the same run.
void prepare_file(const std::filesystem::path& path, std::span<const std::string> inputs,
                  bool overwrite) {
  std::error_code shown_by_the_check;
  std::filesystem::create_directories(path.parent_path(), shown_by_the_check);
  check_output(path, inputs, overwrite);
}

}  // namespace

Monitor::Monitor(Context& context, const ClusteringOptions& options,
                 std::span<const std::string> inputs, bool overwrite)
    : profiler(context.job, !options.profile.empty()),
      checkpointer(context, options.checkpoint),
      context_(context),
      options_(options) {
  context.job.on_root([&] {
    const std::string& trace = options.profile;
    if (checkpointer.enabled()) prepare_file(options.checkpoint.path, inputs, /*overwrite=*/true);
    if (!trace.empty()) prepare_file(trace, inputs, overwrite || is_trace(trace));
  });
}

void Monitor::begin(const Shard& shard, std::span<const std::size_t> clusters,
                    std::vector<Setting> settings) {
  clusters_.assign(clusters.begin(), clusters.end());
  if (checkpointer.enabled()) {
    checkpointer.begin(identify(shard, std::move(settings), context_.job),
                       options_.fit.max_iterations, options_.fit.restarts);
  }
  // The clock of the fit starts when every rank has its rows.
  context_.job.barrier();
}

Exit Monitor::finish(bool stopped) {
  if (!options_.profile.empty()) {
    std::optional<OutputFile> file;
    context_.job.on_root([&] { file.emplace(options_.profile); });
    profiler.write_trace(file ? &*file : nullptr);
    context_.job.on_root([&] { file->commit(); });
  }
  if (!stopped) return Exit::done;
  context_.console.note(fmt::format(
      "stopped early and saved {}; the same command goes on from there", options_.checkpoint.path));
  return Exit::stopped;
}

void Monitor::report(const Progress& progress) {
  checkpointer.report(progress);
  Console& console = context_.console;
  if (!console.verbose && !console.progress_due()) return;

  const std::int64_t restarts = options_.fit.restarts;
  std::string text = clusters_.size() > 1 ? fmt::format("k={}, ", progress.clusters) : "";
  if (restarts > 1) text += fmt::format("start {} of {}, ", progress.restart + 1, restarts);
  text += progress.seeding ? fmt::format("seeding, step {}", progress.step)
                           : fmt::format("iteration {}: {} changed", progress.step,
                                         counted(progress.changed_rows, "row"));
  if (console.verbose) {
    if (!progress.seeding) text += fmt::format(", longest move {:.3g}", progress.longest_move);
    return console.detail(text);
  }
  const auto fits_done = static_cast<double>(
      (std::ranges::lower_bound(clusters_, progress.clusters) - clusters_.begin()) * restarts +
      progress.restart);
  const double of_this_fit = static_cast<double>(progress.step) /
                             static_cast<double>(std::max<std::int64_t>(1, progress.steps));
  console.progress(fmt::format("{} ({:.0f} s)", text, seconds_since_start()),
                   (fits_done + of_this_fit) / static_cast<double>(clusters_.size() * restarts));
}

}  // namespace kmeans
