// What each command reports, as plain text and as JSON.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "cli/generated.hpp"
#include "cli/input.hpp"
#include "cli/run_facts.hpp"
#include "cli/verify.hpp"
#include "kmeans/kmeans.hpp"

namespace kmeans {

struct FitSummary {
  InputFacts input;
  std::optional<BlobShape> blobs;
  FitOptions options;
  /// The sizes and inertia are those of all rows, unless a sampled fit was stopped early.
  FitResult result;
  /// Set if the fit saw only a sample.
  std::optional<std::size_t> fit_rows;
  std::optional<Truth> truth;
  std::optional<Verification> verification;
  RunFacts run;
};

struct PredictSummary {
  InputFacts input;
  std::string model_path;
  Model model;
  Predictor::Totals totals;
  RunFacts run;
};

struct SweepSummary {
  InputFacts input;
  FitOptions options;
  SweepResult result;
  std::optional<std::size_t> fit_rows;
  RunFacts run;
};

struct CompareSummary {
  std::string path_a;
  std::string path_b;
  std::size_t count_a = 0;
  std::size_t count_b = 0;
  std::vector<Match> pairs;
  std::size_t centroid_index = 0;
};

struct GenerateSummary {
  BlobShape shape;
  std::string rows_path;
  std::string centres_path;
};

std::string as_text(const FitSummary& summary);
std::string as_text(const PredictSummary& summary);
std::string as_text(const SweepSummary& summary);
std::string as_text(const CompareSummary& summary);
std::string as_text(const GenerateSummary& summary);

std::string as_json(const FitSummary& summary);
std::string as_json(const PredictSummary& summary);
std::string as_json(const SweepSummary& summary);
std::string as_json(const CompareSummary& summary);
std::string as_json(const GenerateSummary& summary);

/// Prints the root's summary.
template <class Summary>
void print_summary(Context& context, const Summary& summary) {
  context.job.on_root(
      [&] { context.console.result(context.console.json ? as_json(summary) : as_text(summary)); });
}

}  // namespace kmeans
