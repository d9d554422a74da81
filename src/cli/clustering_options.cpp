#include "cli/clustering_options.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <filesystem>

namespace kmeans {
namespace {

using Names = std::vector<std::string_view>;

const Names init_names{"auto", "kmeans++", "kmeans-parallel", "random", "farthest", "sharding"};
const Names metric_names{"euclidean", "cosine"};
const Names algorithm_names{"auto", "brute", "reference"};

constexpr std::size_t max_ranks = std::size_t{1} << 24;

}  // namespace

std::string_view name_of(Algorithm algorithm) { return algorithm_names[std::size_t(algorithm)]; }
std::string_view name_of(Metric metric) { return metric_names[std::size_t(metric)]; }

void declare_seed(Options& options, std::uint64_t& seed) {
  options.count("seed", "N", seed, 0, UINT64_MAX, "fixes every random choice (default: 1234)");
}

void declare_algorithm(Options& options, Algorithm& algorithm) {
  options.choice("algorithm", "NAME", algorithm, algorithm_names,
                 "auto (pruned; the default), brute (vectorised) or reference (plain serial "
                 "loops); all give the same bits");
}

void ClusteringOptions::declare(Options& options) {
  const auto choose_init = [this](const std::string& word) {
    if (const auto name = std::ranges::find(init_names, word); name != init_names.end()) {
      fit.init = static_cast<Init>(name - init_names.begin());
    } else if (word.find_first_of("./") != std::string::npos || std::filesystem::exists(word)) {
      start_file = word;
    } else {
      throw UsageError(fmt::format("{} or a file of centroids", fmt::join(init_names, ", ")));
    }
  };
  options.custom("init", "START", choose_init,
                 "auto (the default), kmeans++, kmeans-parallel, random, farthest, sharding, or a "
                 "file of centroids or an earlier result folder");
  options.count("restarts", "N", fit.restarts, 1, unlimited,
                "fits from different starts; the lowest inertia wins (default: 1)");
  declare_seed(options, fit.seed);
  options.choice("metric", "NAME", fit.metric, metric_names, "euclidean (the default) or cosine");
  options.flag("standardize", fit.standardize,
               "scale columns to unit variance; centroids stay in the input's units");
  options.count("max-iterations", "N", fit.max_iterations, 0, unlimited,
                "the cap on iterations (default: 300)");
  options.number("max-changed", "SHARE", fit.max_changed, 0, 1,
                 "stop when at most this share of the rows changed cluster, and no cluster gained "
                 "or lost over 1% (default: 0.0001)");
  options.number("convergence-threshold", "D", fit.convergence_threshold, 0, max_magnitude,
                 "instead, stop when every centroid moved less than this distance");
  options.count("fit-rows", "N", fit_rows, 1, unlimited,
                "fit on this many rows drawn at random, for data larger than memory");
  declare_algorithm(options, fit.algorithm);

  options.arguments(input.paths);
  declare_input(options, input);

  options.section("Long jobs");
  checkpoint.declare(options);
  options.flag("dry-run", dry_run, "show the shape, shards and memory per rank, without fitting");
  options.count("plan-ranks", "N", plan_ranks, 1, max_ranks, "with --dry-run: plan for N ranks");
  options.text("profile", "FILE", profile,
               "write a trace for ui.perfetto.dev, and show compute, waiting and communication");
}

void ClusteringOptions::settle(const Options& options) {
  if (fit.convergence_threshold) {
    options.refuse({"max-changed"}, "and --convergence-threshold are two stopping rules; give one");
  }
  if (fit.metric == Metric::cosine) {
    options.refuse({"standardize"}, "cannot be combined with --metric cosine");
  }
  if (fit.restarts > 1 && (!start_file.empty() || fit.init == Init::sharding)) {
    throw UsageError("--restarts needs a random start; this --init gives the same one every time");
  }
  if (checkpoint.path.empty()) {
    options.refuse({"checkpoint-every", "time-limit"}, "needs --checkpoint FILE");
  }
  if (!dry_run) options.refuse({"plan-ranks"}, "needs --dry-run");
  if (fit_rows && *fit_rows < fit.clusters) {
    throw UsageError(fmt::format("--fit-rows {} is too few for k={}", *fit_rows, fit.clusters));
  }
  input.refuse_zero_rows = fit.metric == Metric::cosine;
  fit.fill_missing = input.missing == Missing::mean;
}

std::vector<Setting> ClusteringOptions::settings(std::string command, std::string clusters) const {
  const auto or_unset = [](const auto& value) { return value ? fmt::to_string(*value) : "unset"; };
  const std::string init =
      fit.start ? fmt::format("from a file of hash {:x}",
                              identify({fit.start->view()}, {}, single_process()).data)
                : std::string(init_names[std::size_t(fit.init)]);
  return {{"the command", std::move(command)},
          {"--clusters", std::move(clusters)},
          {"--seed", fmt::to_string(fit.seed)},
          {"--init", init},
          {"--restarts", fmt::to_string(fit.restarts)},
          {"--convergence-threshold", or_unset(fit.convergence_threshold)},
          {"--max-changed", fmt::to_string(fit.max_changed)},
          {"--metric", std::string(name_of(fit.metric))},
          {"--standardize", fit.standardize ? "on" : "off"},
          {"--fit-rows", or_unset(fit_rows)}};
}

}  // namespace kmeans
