#include <fmt/format.h>

#include <cmath>

#include "cli/clustering_options.hpp"
#include "cli/monitor.hpp"
#include "cli/results.hpp"
#include "cli/summary.hpp"
#include "core/collectives.hpp"
#include "core/phase.hpp"

namespace kmeans {
namespace {

constexpr const char* scores_file_name = "sweep.csv";

/// The values of "FROM:TO[:STEP]", or of a single "K".
std::vector<std::size_t> parse_range(std::string_view text) {
  std::vector<std::size_t> parts;
  const std::string mistake = failure_of([&] {
    for (std::size_t colon = 0; colon != std::string_view::npos; text.remove_prefix(colon + 1)) {
      colon = text.find(':');
      parts.push_back(parse_count(text.substr(0, colon), 1, max_clusters));
    }
  });
  if (parts.size() == 1) parts.push_back(parts[0]);
  if (parts.size() == 2) parts.push_back(1);
  if (!mistake.empty() || parts.size() != 3 || parts[0] > parts[1]) {
    throw UsageError("a rising range FROM:TO[:STEP], such as 2:20");
  }
  std::vector<std::size_t> values;
  for (std::size_t k = parts[0]; k <= parts[1]; k += parts[2]) values.push_back(k);
  return values;
}

/// An undefined score is an empty cell.
std::string scores_csv(const std::vector<Scores>& results) {
  const auto cell = [](double score) { return std::isnan(score) ? "" : fmt::format("{}", score); };
  std::string text = "clusters,inertia,silhouette,davies_bouldin,calinski_harabasz\n";
  for (const Scores& scores : results) {
    text +=
        fmt::format("{},{},{},{},{}\n", scores.clusters, scores.inertia, cell(scores.silhouette),
                    cell(scores.davies_bouldin), cell(scores.calinski_harabasz));
  }
  return text;
}

class Sweep : public Command {
 public:
  Help help() const override {
    return {
        "sweep INPUT... -k FROM:TO[:STEP] [OPTIONS]",
        "Fit a range of k, score each and suggest one",
        "  kmeans_mpi sweep data.csv -k 2:20 --standardize\n"
        "  mpiexec -n 4 kmeans_mpi sweep data.npy -k 100:1000:100 --fit-rows 1000000 -o scores\n"};
  }

  void declare(Options& options) override {
    options.section("Clustering");
    options.custom(
        "clusters,k", "RANGE", [this](const auto& word) { clusters_ = parse_range(word); },
        "the values of k, as FROM:TO or FROM:TO:STEP");
    options_.declare(options);
    output_.declare_folder(options);
  }

  Exit run(Context& context) override {
    settle(context.options);
    const Input& input = options_.input;
    if (options_.dry_run) {
      dry_run(context, input, options_.load_plan(),
              options_.plan_ranks.value_or(context.job.size()));
      return Exit::done;
    }
    const std::vector<std::string> inputs = files_read(context.job, input);
    Monitor monitor(context, options_, inputs, output_.overwrite);
    Results results(
        context.job, output_, input,
        {inputs, {options_.checkpoint.path, options_.profile}, monitor.checkpointer.fingerprint()});
    results.plan({scores_file_name});

    SweepSummary summary = load_and_sweep(context, monitor);
    {
      const Phase phase(monitor, "write");
      results.write(scores_file_name,
                    [&](OutputFile& file) { file.write(scores_csv(summary.result.results)); });
    }
    summary.run.fingerprint = monitor.checkpointer.fingerprint();
    summary.run.take_times(monitor.profiler, {"load", "seed", "fit", "communication", "write"});
    results.commit(summary);
    print_summary(context, summary);
    if (clusters_.size() > 1 && summary.result.suggested_clusters == clusters_.back()) {
      context.console.note("the best k is the highest that was tried, so try a wider range");
    }
    return monitor.finish(summary.result.stopped);
  }

 private:
  void settle(const Options& options) {
    if (options_.input.paths.empty()) throw UsageError("name the files to cluster");
    if (clusters_.empty()) throw UsageError("give the values of k, such as -k 2:20");
    if (!options_.start_file.empty()) {
      throw UsageError("--init takes no file in a sweep, since a file suits only one k");
    }
    options_.fit.clusters = clusters_.back();
    options_.settle(options);
  }

  SweepSummary load_and_sweep(Context& context, Monitor& monitor) const {
    monitor.enter("load");
    const Loaded loaded = load_input(context, options_.input, options_.load_plan());
    monitor.leave();
    const std::size_t step = clusters_.size() > 1 ? clusters_[1] - clusters_[0] : 1;
    const std::string range = fmt::format("{}:{}:{}", clusters_.front(), clusters_.back(), step);
    const RunFacts run(context.job);
    monitor.begin(loaded.batch.shard(), clusters_, options_.settings("sweep", range));
    const Phase phase(monitor, "fit");
    return {loaded.facts, options_.fit,
            sweep(loaded.batch.shard(), clusters_, options_.fit, monitor.profiler, monitor),
            options_.sampled_rows(loaded.facts), run};
  }

  std::vector<std::size_t> clusters_;
  ClusteringOptions options_;
  OutputOptions output_;
};

}  // namespace

std::unique_ptr<Command> sweep_command() { return std::make_unique<Sweep>(); }

}  // namespace kmeans
