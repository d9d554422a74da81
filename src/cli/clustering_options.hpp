// The options that `fit` and `sweep` share.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "cli/checkpointer.hpp"
#include "cli/input.hpp"
#include "kmeans/options.hpp"

namespace kmeans {

struct ClusteringOptions {
  Input input;
  FitOptions fit;
  /// Given as --init.
  std::string start_file;
  std::optional<std::size_t> fit_rows;
  CheckpointOptions checkpoint;
  std::string profile;
  bool dry_run = false;
  std::optional<std::size_t> plan_ranks;

  /// Continues the current section of the help, which has the command's own -k.
  void declare(Options& options);

  /// Refuses options that contradict each other, and derives what follows from the rest.
  void settle(const Options& options);

  LoadPlan load_plan() const { return {fit.clusters, fit_rows, fit.seed, fit.standardize}; }

  /// Unset if the fit sees every row.
  std::optional<std::size_t> sampled_rows(const InputFacts& facts) const {
    return fit_rows < facts.kept_rows ? fit_rows : std::nullopt;
  }

  /// The options that change the answer, but for --max-iterations.
  std::vector<Setting> settings(std::string command, std::string clusters) const;
};

void declare_seed(Options& options, std::uint64_t& seed);
void declare_algorithm(Options& options, Algorithm& algorithm);

std::string_view name_of(Algorithm algorithm);
std::string_view name_of(Metric metric);

}  // namespace kmeans
