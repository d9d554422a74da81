#include <nlohmann/json.hpp>

#include "cli/clustering_options.hpp"
#include "cli/summary.hpp"

namespace kmeans {
namespace {

using Json = nlohmann::ordered_json;

/// Bytes of a name that are not UTF-8 become U+FFFD. NaN becomes null.
std::string dump(const Json& json) {
  return json.dump(2, ' ', false, Json::error_handler_t::replace) + '\n';
}

Json begin_summary(const char* command, const InputFacts& input) {
  Json files = Json::array();
  for (const auto& file : input.files) {
    files.push_back({{"name", file.name}, {"first_row", file.first_row}, {"rows", file.rows}});
  }
  Json skipped = Json::array();
  for (const auto& column : input.skipped) {
    skipped.push_back({{"name", column.name}, {"reason", column.reason}});
  }
  return {{"program", "kmeans_mpi"},
          {"version", KMEANS_VERSION},
          {"command", command},
          {"inputs", files},
          {"rows", input.kept_rows},
          {"dropped_rows", input.dropped_rows},
          {"dimensions", input.columns.names.size()},
          {"columns", input.columns.names},
          {"skipped_columns", skipped}};
}

void add_settings(Json& json, const FitOptions& options, std::optional<std::size_t> fit_rows) {
  json["metric"] = name_of(options.metric);
  json["standardize"] = options.standardize;
  json["seed"] = options.seed;
  json["restarts"] = options.restarts;
  json["algorithm"] = name_of(options.algorithm);
  json["sampled"] = fit_rows.has_value();
  if (fit_rows) json["fit_rows"] = *fit_rows;
}

Json spread_of(const Spread& spread) {
  return {{"min", spread.min}, {"mean", spread.mean}, {"max", spread.max}};
}

std::string end_summary(Json& json, const RunFacts& run) {
  json["ranks"] = run.ranks;
  json["nodes"] = run.nodes;
  json["threads"] = run.threads;
  json["simd"] = run.simd;
  for (const auto& [phase, seconds] : run.seconds) json["seconds"][phase] = seconds;
  if (run.balance) {
    json["profile"] = {{"compute", spread_of(run.balance->compute)},
                       {"waiting", spread_of(run.balance->waiting)},
                       {"communication", spread_of(run.balance->communication)}};
  }
  json["files"] = run.files;
  if (!run.fingerprint.empty()) json["fingerprint"] = run.fingerprint;
  return dump(json);
}

}  // namespace

std::string as_json(const FitSummary& summary) {
  const FitResult& result = summary.result;
  Json json = begin_summary("fit", summary.input);
  json["clusters"] = summary.options.clusters;
  add_settings(json, summary.options, summary.fit_rows);
  json["iterations"] = result.iterations;
  json["converged"] = result.converged;
  json["stopped"] = result.stopped;
  json["inertia"] = result.inertia;
  json["sizes"] = result.sizes;
  if (result.distinct_points) json["distinct_points"] = *result.distinct_points;
  if (const auto& truth = summary.truth) {
    json["truth"] = {{"max_centroid_distance", truth->pairs ? max_distance(*truth->pairs) : NAN},
                     {"missed_clusters", truth->missed_clusters}};
  }
  if (const auto& verification = summary.verification) {
    json["verify"] = {{"max_distance", verification->max_distance},
                      {"reference_seconds", verification->reference_seconds}};
  }
  return end_summary(json, summary.run);
}

std::string as_json(const PredictSummary& summary) {
  Json json = begin_summary("predict", summary.input);
  json["model"] = summary.model_path;
  json["clusters"] = summary.model.centroids.count();
  json["metric"] = name_of(summary.model.metric);
  json["standardize"] = !summary.model.scales.empty();
  json["inertia"] = summary.totals.inertia;
  json["sizes"] = summary.totals.sizes;
  return end_summary(json, summary.run);
}

std::string as_json(const SweepSummary& summary) {
  const SweepResult& result = summary.result;
  Json json = begin_summary("sweep", summary.input);
  add_settings(json, summary.options, summary.fit_rows);
  json["results"] = Json::array();
  for (const Scores& scores : result.results) {
    json["results"].push_back({{"clusters", scores.clusters},
                               {"inertia", scores.inertia},
                               {"silhouette", scores.silhouette},
                               {"davies_bouldin", scores.davies_bouldin},
                               {"calinski_harabasz", scores.calinski_harabasz}});
  }
  json["suggested_clusters"] =
      result.suggested_clusters > 0 ? Json(result.suggested_clusters) : Json();
  json["silhouette_rows"] = result.silhouette_rows;
  json["stopped"] = result.stopped;
  return end_summary(json, summary.run);
}

std::string as_json(const CompareSummary& summary) {
  Json pairs = Json::array();
  for (const Match& pair : summary.pairs) {
    pairs.push_back({{"a", pair.a}, {"b", pair.b}, {"distance", pair.distance}});
  }
  return dump({{"max_distance", max_distance(summary.pairs)},
               {"centroid_index", summary.centroid_index},
               {"unpaired", summary.count_a + summary.count_b - 2 * summary.pairs.size()},
               {"pairs", pairs}});
}

std::string as_json(const GenerateSummary& summary) {
  const BlobShape& shape = summary.shape;
  return dump({{"rows", shape.rows},
               {"dimensions", shape.dimensions},
               {"clusters", shape.blobs},
               {"spread", shape.spread},
               {"seed", shape.seed},
               {"files", Json::array({summary.rows_path, summary.centres_path})}});
}

}  // namespace kmeans
