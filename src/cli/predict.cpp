#include <fmt/format.h>

#include <filesystem>

#include "cli/clustering_options.hpp"
#include "cli/results.hpp"
#include "cli/summary.hpp"
#include "core/collectives.hpp"
#include "io/model_file.hpp"

namespace kmeans {
namespace {

namespace fs = std::filesystem;

class Predict : public Command {
 public:
  Help help() const override {
    return {"predict DIR INPUT... [OPTIONS]",
            "Label new rows with the model that `fit -o DIR` saved",
            "  kmeans_mpi predict out new.csv -o labelled --write-table\n"
            "  mpiexec -n 4 kmeans_mpi predict out shards/ -o labelled --write-distances\n"};
  }

  void declare(Options& options) override {
    options.arguments(input_.paths);
    output_.declare_folder(options);
    output_.declare_labels(options);
    options.hide({"columns", "exclude"});
    declare_input(options, input_);
    options.section("Labelling");
    declare_algorithm(options, algorithm_);
  }

  Exit run(Context& context) override {
    if (input_.paths.size() < 2) {
      throw UsageError("name the folder that `fit -o` saved, and then the files to label");
    }
    context.options.refuse({"columns", "exclude"}, "does not apply: the model names its columns");
    output_.settle(context.options);

    Profiler profiler(context.job, /*tracing=*/false);
    profiler.enter("load");
    PredictSummary summary;
    summary.model_path = input_.paths.front();
    input_.paths.erase(input_.paths.begin());
    summary.model = load_model(context, summary.model_path);

    std::vector<std::string> inputs = files_read(context.job, input_);
    inputs.push_back(summary.model_path);
    Results results(context.job, output_, input_, {inputs});
    results.plan({});
    RowStream stream(context, input_);
    const Format format = output_.format_for(stream.facts());
    results.plan(output_.label_files(format));
    profiler.leave();

    profiler.enter("label");
    Predictor predictor(summary.model, algorithm_);
    results.begin_labels(format, 0);
    summary.totals = label_stream(context, stream, predictor, results);
    profiler.leave();

    summary.input = stream.facts();
    summary.run = RunFacts(context.job);
    summary.run.take_times(profiler, {"load", "label"});
    results.commit(summary);
    print_summary(context, summary);
    return Exit::done;
  }

 private:
  /// Also sets the input up to be read as the fit's was. On the root, `path` becomes the file's.
  Model load_model(Context& context, std::string& path) {
    std::string bytes;
    context.job.on_root([&] {
      if (!fs::is_regular_file(path)) path = fs::path(path) / model_file_name;
      bytes = read_model_bytes(path);
      if (stopped_early(fs::path(path).parent_path())) {
        context.console.warning(fmt::format(
            "{} is from a fit that stopped early; run that fit again to finish it", path));
      }
      std::error_code absent;
      if (output_.wanted() &&
          fs::equivalent(path, fs::path(output_.folder) / model_file_name, absent)) {
        throw Error(
            fmt::format("{} holds the model and the fit's own results; choose another "
                        "folder for the new labels",
                        output_.folder));
      }
    });
    context.job.broadcast_bytes(bytes);
    SavedModel saved;
    together(context.job, [&] { saved = decode_model(std::move(bytes), path); });

    if (!context.options.given("missing")) input_.missing = saved.missing;
    if (input_.missing == Missing::mean && saved.model.fills.empty()) {
      throw UsageError("--missing mean needs a model that was fitted with it; use --missing drop");
    }
    std::vector<std::string>& markers = input_.table.missing_values;
    markers.insert(markers.end(), saved.missing_values.begin(), saved.missing_values.end());
    input_.model_columns = saved.columns;
    input_.refuse_zero_rows = saved.model.metric == Metric::cosine;
    return std::move(saved.model);
  }

  Input input_;
  OutputOptions output_;
  Algorithm algorithm_ = Algorithm::automatic;
};

}  // namespace

std::unique_ptr<Command> predict_command() { return std::make_unique<Predict>(); }

}  // namespace kmeans
