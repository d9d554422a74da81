#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <numeric>
#include <utility>

#include "cli/summary.hpp"
#include "cli/text.hpp"
#include "io/cells.hpp"

namespace kmeans {
namespace {

/// The most lines of a table that still leave the summary on one screen.
constexpr std::size_t few = 20;

std::string describe_files(const InputFacts& input) {
  constexpr std::size_t shown = 5;
  if (input.files.size() == 1) return field("Input", input.files.front().name);
  std::string text = field("Input", counted(input.files.size(), "file"));
  for (std::size_t i = 0; i < input.files.size(); ++i) {
    const InputFacts::File& file = input.files[i];
    if (i + 1 < shown || i + 1 == input.files.size()) {
      text += field("", fmt::format("{}: {} from row {}", file.name, counted(file.rows, "row"),
                                    grouped(file.first_row)));
    } else if (i + 1 == shown) {
      text += field("", "... (--json lists all)");
    }
  }
  return text;
}

std::string describe_rows(const InputFacts& input) {
  std::string rows = grouped(input.kept_rows);
  if (input.dropped_rows > 0) {
    rows += fmt::format(" ({} more dropped for missing values)", grouped(input.dropped_rows));
  }
  const std::vector<std::string>& names = input.columns.names;
  const bool plain = !input.named && names.size() == input.columns.input_width;
  std::string text = field("Rows", rows);
  text += field("Columns", grouped(names.size()) + (plain ? "" : ": " + short_list(names)));
  std::vector<std::string> skipped;
  skipped.reserve(input.skipped.size());
  for (const auto& column : input.skipped) {
    skipped.push_back(fmt::format("{} ({})", column.name, column.reason));
  }
  return skipped.empty() ? text : text + field("Skipped", short_list(skipped));
}

std::string describe_inertia(double inertia, const Model& model) {
  const char* units = model.metric == Metric::cosine ? " (cosine: of rows scaled to length 1)"
                      : !model.scales.empty()        ? " (in standardised units)"
                                                     : "";
  return field("Inertia", fmt::format("{:.10g}{}", inertia, units));
}

std::string describe_sizes(std::vector<std::int64_t> sizes) {
  std::ranges::sort(sizes);
  return field("Sizes", fmt::format("{} to {}, median {}", grouped(sizes.front()),
                                    grouped(sizes.back()), grouped(sizes[sizes.size() / 2])));
}

std::vector<TextRow> transposed(const std::vector<TextRow>& rows) {
  std::vector<TextRow> columns(rows.front().size());
  for (const TextRow& row : rows) {
    for (std::size_t j = 0; j < row.size(); ++j) columns[j].push_back(row[j]);
  }
  return columns;
}

/// Each cluster's size, and its centroid and true centre if they fit the screen either way round.
std::string describe_clusters(const std::vector<std::int64_t>& sizes, const Matrix& centroids,
                              const std::vector<std::string>& names, const Truth* truth = nullptr) {
  if (sizes.size() > few) return describe_sizes(sizes);
  std::vector<TextRow> rows{{"cluster", "rows"}};
  for (std::size_t c = 0; c < sizes.size(); ++c) {
    rows.push_back({std::to_string(c), grouped(sizes[c])});
  }
  std::string fullest = aligned(rows);
  const auto add_points = [&](std::string_view prefix, const auto& point_of) {
    if (names.size() > few) return;
    for (std::size_t j = 0; j < names.size(); ++j) {
      rows[0].push_back(fmt::format("{}{}", prefix, names[j]));
      for (std::size_t c = 0; c < sizes.size(); ++c) rows[c + 1].push_back(rounded(point_of(c)[j]));
    }
    for (const std::vector<TextRow>& table : {transposed(rows), rows}) {
      std::string text = aligned(table);
      if (table.size() <= few + 2 && text.find('\n') <= screen_width) fullest = std::move(text);
    }
  };
  add_points("", [&](std::size_t c) { return centroids[c]; });
  if (truth != nullptr && truth->pairs) {
    add_points("true ", [&](std::size_t c) { return truth->centres[(*truth->pairs)[c].b]; });
  }
  return fmt::format("\n{}\n", fullest);
}

std::string describe_balance(const Balance& balance) {
  const auto row = [](const char* name, const Spread& spread) {
    const auto cell = [](double seconds) { return fmt::format("{:.4f}", seconds); };
    return TextRow{name, cell(spread.min), cell(spread.mean), cell(spread.max)};
  };
  return '\n' + aligned({{"seconds, over ranks", "min", "mean", "max"},
                         row("compute", balance.compute),
                         row("waiting", balance.waiting),
                         row("communication", balance.communication)});
}

std::string describe_run(const RunFacts& run, std::string_view saved_with_output) {
  const auto timed = [&](std::string_view phase) {
    return std::ranges::find(run.seconds, phase, &std::pair<std::string, double>::first)->second;
  };
  constexpr double least_shown = 0.0005;
  std::string time = fmt::format("{:.3f} s", timed("total"));
  const char* separator = ": ";
  for (const auto& [phase, seconds] : run.seconds) {
    const bool own_part = phase != "seed" && phase != "communication" && phase != "total";
    if (!own_part || seconds < least_shown) continue;
    time += fmt::format("{}{} {:.3f}", std::exchange(separator, ", "), phase, seconds);
    if (phase != "fit") continue;
    const std::string talk = fmt::format(", communication {:.3f}", timed("communication"));
    time += fmt::format(" (seeding {:.3f}{})", timed("seed"), run.ranks > 1 ? talk : "");
  }
  std::string text = field("Time", time);
  text +=
      field("Run",
            fmt::format("{} x {}{}, {}", counted(run.ranks, "rank"), counted(run.threads, "thread"),
                        run.nodes > 1 ? " on " + counted(run.nodes, "node") : "", run.simd));
  text += field("Saved", run.files.empty()
                             ? fmt::format("nothing; -o DIR saves {}", saved_with_output)
                             : fmt::format("in {}: {}", run.folder, short_list(run.files)));
  return run.balance ? text + describe_balance(*run.balance) : text;
}

std::string describe_outcome(const FitResult& result) {
  const std::string iterations = counted(result.iterations, "iteration");
  if (result.converged) return "converged after " + iterations;
  if (result.stopped) return "NOT converged: stopped early after " + iterations;
  return fmt::format("NOT converged after {}; raise --max-iterations", iterations);
}

std::string describe_truth(const Truth& truth) {
  const std::string missed = truth.missed_clusters == 0
                                 ? "every true cluster found"
                                 : counted(truth.missed_clusters, "true cluster") + " missed";
  if (!truth.pairs) return field("Truth", missed + ", too many to pair the centroids quickly");
  return field("Truth", fmt::format("{}; centroids lie within {:.4g} of the true centres", missed,
                                    max_distance(*truth.pairs)));
}

std::string fixed(double score, int decimals) {
  return std::isnan(score) ? "-" : fmt::format("{:.{}f}", score, decimals);
}

std::string describe_blobs(const BlobShape& shape) {
  return fmt::format("{} of spread {}, seed {}", counted(shape.blobs, "generated blob"),
                     shape.spread, shape.seed);
}

}  // namespace

std::string as_text(const FitSummary& summary) {
  const FitResult& result = summary.result;
  std::string text = summary.blobs ? field("Input", describe_blobs(*summary.blobs))
                                   : describe_files(summary.input);
  text += describe_rows(summary.input);
  if (summary.fit_rows) {
    text +=
        field("Sample", fmt::format("fitted on {} sampled at random; sizes and inertia are of {}",
                                    counted(*summary.fit_rows, "row"),
                                    result.stopped ? "the sample" : "all rows"));
  }
  const std::int64_t restarts = summary.options.restarts;
  text += field(
      "Clusters",
      fmt::format(
          "{}, {}{}", grouped(summary.options.clusters), describe_outcome(result),
          restarts > 1 && !result.stopped ? fmt::format(" (best of {} starts)", restarts) : ""));
  text += describe_inertia(result.inertia, result.model);
  if (summary.truth) text += describe_truth(*summary.truth);
  if (summary.verification) {
    text += field("Verified", fmt::format("identical to the serial reference, which took {:.3f} s",
                                          summary.verification->reference_seconds));
  }
  text += describe_clusters(result.sizes, result.model.centroids, summary.input.columns.names,
                            summary.truth ? &*summary.truth : nullptr);
  return text + describe_run(summary.run, "the labels, centroids and model");
}

std::string as_text(const PredictSummary& summary) {
  const Model& model = summary.model;
  return field("Model", fmt::format("{}: {}", summary.model_path,
                                    counted(model.centroids.count(), "cluster"))) +
         describe_files(summary.input) + describe_rows(summary.input) +
         describe_inertia(summary.totals.inertia, model) +
         describe_clusters(summary.totals.sizes, model.centroids, summary.input.columns.names) +
         describe_run(summary.run, "the labels");
}

std::string as_text(const SweepSummary& summary) {
  const SweepResult& result = summary.result;
  std::string text = describe_files(summary.input) + describe_rows(summary.input);
  if (summary.fit_rows) {
    text += field("Sample", fmt::format("fitted and scored on {} sampled at random",
                                        counted(*summary.fit_rows, "row")));
  }
  std::vector<TextRow> rows{{"k", "inertia", "silhouette", "Davies-Bouldin", "Calinski-Harabasz"},
                            {"", "", "high is good", "low is good", "high is good"}};
  for (const Scores& scores : result.results) {
    rows.push_back({std::to_string(scores.clusters), fmt::format("{:.6e}", scores.inertia),
                    fixed(scores.silhouette, 4), fixed(scores.davies_bouldin, 4),
                    fixed(scores.calinski_harabasz, 1)});
    if (scores.clusters == result.suggested_clusters) rows.back().emplace_back("<- suggested");
  }
  text += '\n' + aligned(rows) + "\n";
  if (result.suggested_clusters > 0) {
    const bool sampled =
        std::cmp_less(result.silhouette_rows, summary.fit_rows.value_or(summary.input.kept_rows));
    text +=
        field("Suggested", fmt::format("-k {}, which has the best silhouette{}{}",
                                       result.suggested_clusters, result.stopped ? " so far" : "",
                                       sampled ? fmt::format(" (measured on a sample of {})",
                                                             counted(result.silhouette_rows, "row"))
                                               : ""));
  }
  return text + describe_run(summary.run, "the scores");
}

std::string as_text(const CompareSummary& summary) {
  std::vector<Match> pairs = summary.pairs;
  const double total =
      std::accumulate(pairs.begin(), pairs.end(), 0.0,
                      [](double sum, const Match& pair) { return sum + pair.distance; });
  std::string text;
  text += field("A", fmt::format("{}: {}", summary.path_a, counted(summary.count_a, "centroid")));
  text += field("B", fmt::format("{}: {}", summary.path_b, counted(summary.count_b, "centroid")));
  text +=
      field("Distance", fmt::format("at most {}, mean {}, over {}", rounded(max_distance(pairs)),
                                    rounded(total / static_cast<double>(pairs.size())),
                                    counted(pairs.size(), "pair")));
  text += field("Structure", summary.centroid_index == 0
                                 ? "the same: each centroid is the nearest of one in the other file"
                                 : fmt::format("differs in {} (the centroid index)",
                                               counted(summary.centroid_index, "cluster")));
  if (pairs.size() > few) {
    std::ranges::partial_sort(pairs, pairs.begin() + few, std::greater(), &Match::distance);
    pairs.resize(few);
    text += field("Pairs", fmt::format("the {} farthest follow; --json lists all", few));
  }
  std::vector<TextRow> rows{{"A", "B", "distance"}};
  for (const Match& pair : pairs) {
    rows.push_back({std::to_string(pair.a), std::to_string(pair.b), rounded(pair.distance)});
  }
  return text + '\n' + aligned(rows);
}

std::string as_text(const GenerateSummary& summary) {
  const BlobShape& shape = summary.shape;
  return field("Data",
               fmt::format("{}: {} x {} in {}", summary.rows_path, counted(shape.rows, "row"),
                           counted(shape.dimensions, "column"), describe_blobs(shape))) +
         field("Centres", summary.centres_path);
}

}  // namespace kmeans
