#include <fmt/format.h>

#include "cli/clustering_options.hpp"
#include "cli/generated.hpp"
#include "cli/input_memory.hpp"
#include "cli/monitor.hpp"
#include "cli/results.hpp"
#include "cli/row_sample.hpp"
#include "cli/summary.hpp"
#include "cli/text.hpp"
#include "cli/trials.hpp"
#include "core/collectives.hpp"
#include "core/phase.hpp"
#include "io/matrix_reader.hpp"
#include "io/model_file.hpp"
#include "parallel/broadcast.hpp"

namespace kmeans {
namespace {

/// The centroids in `path`, read by the root.
Matrix read_start(Job& job, const std::string& path, const InputFacts& input,
                  std::size_t clusters) {
  const std::vector<std::string>& columns = input.columns.names;
  Matrix start(0, columns.size());
  job.on_root([&] {
    start =
        read_matrix(centroid_file(path), input.named ? columns : std::vector<std::string>()).matrix;
    if (start.count() == clusters && start.dimensions == columns.size()) return;
    throw Error(fmt::format("{} holds {} of {}, but -k and the data call for {} of {}", path,
                            counted(start.count(), "centroid"), counted(start.dimensions, "column"),
                            grouped(clusters), grouped(columns.size())));
  });
  broadcast(job, start.values);
  return start;
}

class Fit : public Command {
 public:
  Help help() const override {
    return {"[fit] [INPUT...] -k K [OPTIONS]", "Cluster the rows of files, or generated data",
            "  kmeans_mpi data.csv -k 5 -o out\n"
            "  kmeans_mpi penguins.csv -k 3 --columns 3-6 --standardize --missing drop -o out\n"
            "  mpiexec -n 2 kmeans_mpi --num-samples 100000 --dimensions 3 -k 10 --verify\n"
            "  srun --mpi=pmix kmeans_mpi shards/ -k 4096 --io parallel --checkpoint run.ckpt -o "
            "out\n"};
  }

  void declare(Options& options) override {
    const auto choose_clusters = [this](const std::string& word) {
      if (word.find(':') != std::string::npos) throw UsageError("one number (sweep takes a range)");
      options_.fit.clusters = parse_count(word, 1, max_clusters);
    };
    options.section("Clustering");
    options.custom("clusters,k", "K", choose_clusters,
                   "the number of clusters; `kmeans_mpi sweep` helps to choose it");
    options_.declare(options);
    output_.declare_folder(options);
    output_.declare_labels(options);
    options.section("Generated data, in place of INPUT");
    declare_blobs(options, blobs_);
    options.section("Checking and timing");
    options.flag("verify", verify_,
                 "fit again with the serial reference, fail on any difference, show both times");
    trials_.declare(options);
  }

  Exit run(Context& context) override {
    if (trials_.header_only) {
      trials_.check_file(context.job, options_.input.paths);
      trials_.print_header(context);
      return Exit::done;
    }
    settle(context.options);
    if (options_.dry_run) return plan_only(context);

    const std::vector<std::string> inputs = input_files(context.job);
    Monitor monitor(context, options_, inputs, output_.overwrite);
    Results results(context.job, output_, options_.input,
                    {inputs,
                     {options_.checkpoint.path, options_.profile, trials_.file},
                     monitor.checkpointer.fingerprint()});
    results.plan({model_file_name, sample_file_name});
    trials_.check_file(context.job, inputs);

    const Batch batch = load(context, monitor);
    results.plan(result_files());
    cluster(context, monitor, batch.shard());
    if (verify_ && !summary_.result.stopped) {
      const Phase phase(monitor, "verify");
      summary_.verification = verify(context.job, batch.shard(), options_.fit, summary_.result);
    }
    write_model(context.job, monitor, batch, results);
    if (options_.fit_rows) {
      label_all_rows(context, monitor, results);
    } else if (output_.wanted()) {
      write_labels(context.job, monitor, batch, results);
    }

    summary_.run.fingerprint = monitor.checkpointer.fingerprint();
    summary_.run.take_times(monitor.profiler, {"load", "seed", "fit", "communication", "write"});
    results.commit(summary_);
    report(context);
    return monitor.finish(summary_.result.stopped);
  }

 private:
  bool generated() const { return blobs_.rows > 0; }

  void settle(const Options& options) {
    if (!options_.input.paths.empty()) {
      options.refuse({"num-samples", "dimensions", "spread"},
                     "describes generated data, and does not apply to INPUT");
    } else if (generated()) {
      std::vector<std::string> names = input_option_names();
      std::erase(names, "io");
      names.insert(names.end(), {"fit-rows", "write-table"});
      options.refuse(names, "applies to INPUT, not to generated data");
    } else {
      throw UsageError("name the files to cluster, or generate data with --num-samples N");
    }
    if (!options.given("clusters")) throw UsageError("give the number of clusters with -k K");
    options_.settle(options);
    output_.settle(options);
    trials_.settle(options);
    blobs_.blobs = options_.fit.clusters;
    blobs_.seed = options_.fit.seed;
  }

  Exit plan_only(Context& context) const {
    const std::size_t ranks = options_.plan_ranks.value_or(context.job.size());
    if (generated()) {
      dry_run(context, blobs_.rows, blobs_.dimensions, options_.load_plan(), ranks);
    } else {
      dry_run(context, options_.input, options_.load_plan(), ranks);
    }
    return Exit::done;
  }

  /// Complete on the root.
  std::vector<std::string> input_files(Job& job) const {
    std::vector<std::string> files;
    if (!generated()) files = files_read(job, options_.input);
    if (!options_.start_file.empty()) {
      job.on_root([&] { files.push_back(centroid_file(options_.start_file)); });
    }
    return files;
  }

  Format format() const { return output_.format_for(summary_.input); }

  std::vector<std::string> result_files() const {
    std::vector<std::string> names = output_.label_files(format());
    names.insert(names.end(),
                 {file_name("centroids", format()), model_file_name, sample_file_name});
    return names;
  }

  Batch load(Context& context, Monitor& monitor) {
    const Phase phase(monitor, "load");
    if (generated()) {
      check_memory(context, blobs_.rows, blobs_.dimensions, Element::float64, options_.load_plan());
    }
    Loaded loaded = generated() ? load_blobs(context, blobs_, options_.input.io)
                                : load_input(context, options_.input, options_.load_plan());
    if (!options_.start_file.empty()) {
      options_.fit.start =
          read_start(context.job, options_.start_file, loaded.facts, options_.fit.clusters);
    }
    if (generated()) summary_.blobs = blobs_;
    summary_.fit_rows = options_.sampled_rows(loaded.facts);
    summary_.input = std::move(loaded.facts);
    summary_.options = options_.fit;
    summary_.run = RunFacts(context.job);
    return std::move(loaded.batch);
  }

  /// Fits once, or once a trial.
  void cluster(Context& context, Monitor& monitor, const Shard& shard) {
    const FitOptions& options = options_.fit;
    for (std::int64_t trial = 1; trial == 1 || trial <= trials_.count; ++trial) {
      monitor.begin(shard, {&options.clusters, 1},
                    options_.settings("fit", std::to_string(options.clusters)));
      const double before = monitor.profiler.seconds("fit");
      {
        const Phase phase(monitor, "fit");
        summary_.result = fit(shard, options, monitor.profiler, monitor);
      }
      // Every trial gives the same centroids.
      if (generated() && trial == 1) {
        context.job.on_root([&] { summary_.truth = measure_truth(blobs_, summary_.result.model); });
      }
      if (trials_.count > 0) {
        trials_.print_row(context, summary_, trial, monitor.profiler.seconds("fit") - before);
      }
    }
  }

  void write_model(Job& job, Monitor& monitor, const Batch& batch, Results& results) const {
    if (!output_.wanted()) return;
    const Phase phase(monitor, "write");
    const Model& model = summary_.result.model;
    const ColumnChoice& columns = summary_.input.columns;
    const Input& input = options_.input;
    results.write(file_name("centroids", format()), [&](OutputFile& file) {
      write_matrix(file, format(), columns.names, model.centroids.values);
    });
    results.write(model_file_name, [&](OutputFile& file) {
      file.write(encode_model({model, columns, input.missing, input.table.missing_values}));
    });
    const Matrix sample = sample_rows(batch.rows.view(), summary_.result.labels, model, job);
    results.write(sample_file_name, [&](OutputFile& file) {
      std::vector<std::string> names = columns.names;
      names.emplace_back("cluster");
      write_matrix(file, Format::csv, names, sample.values);
    });
  }

  void write_labels(Job& job, Monitor& monitor, const Batch& batch, Results& results) {
    const Phase phase(monitor, "write");
    Predictor::Block block{std::move(summary_.result.labels), {}};
    if (output_.distances) {
      together(job, [&] { block = predictor().label(batch.shard()); });
    }
    results.begin_labels(format(), summary_.input.kept_rows + summary_.input.dropped_rows);
    results.add_labels(block, batch.dropped);
    results.end_labels();
  }

  /// After a fit on a sample. A run that was told to stop has no time for it.
  void label_all_rows(Context& context, Monitor& monitor, Results& results) {
    if (summary_.result.stopped) return;
    const Phase phase(monitor, "fit");
    RowStream stream(context, options_.input);
    Predictor labeller = predictor();
    results.begin_labels(format(), summary_.input.kept_rows + summary_.input.dropped_rows);
    const Predictor::Totals totals = label_stream(context, stream, labeller, results);
    summary_.result.sizes = totals.sizes;
    summary_.result.inertia = totals.inertia;
  }

  Predictor predictor() const { return Predictor(summary_.result.model, options_.fit.algorithm); }

  void report(Context& context) const {
    if (const auto distinct = summary_.result.distinct_points) {
      context.console.warning(fmt::format(
          "the rows hold only {}, fewer than k={}, so some clusters are empty; lower -k",
          counted(*distinct, "distinct point"), options_.fit.clusters));
    }
    if (trials_.count == 0) {
      print_summary(context, summary_);
    } else if (summary_.verification) {
      context.console.note(fmt::format("identical to the serial reference, which took {:.3f} s",
                                       summary_.verification->reference_seconds));
    }
  }

  ClusteringOptions options_;
  OutputOptions output_;
  BlobShape blobs_;
  Trials trials_;
  bool verify_ = false;
  FitSummary summary_;
};

}  // namespace

std::unique_ptr<Command> fit_command() { return std::make_unique<Fit>(); }

}  // namespace kmeans
