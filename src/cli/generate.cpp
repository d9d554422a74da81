#include <fmt/format.h>

#include <filesystem>

#include "cli/clustering_options.hpp"
#include "cli/generated.hpp"
#include "cli/summary.hpp"
#include "core/buffer.hpp"
#include "io/matrix_writer.hpp"
#include "parallel/stretches.hpp"

namespace kmeans {
namespace {

class Generate : public Command {
 public:
  Help help() const override {
    return {"generate -o FILE --num-samples N -k K [OPTIONS]",
            "Write generated data and its true centres",
            "  kmeans_mpi generate -o blobs.csv --num-samples 10000 -k 5 --spread 9000\n"
            "  kmeans_mpi generate -o blobs.npy --num-samples 1000000 --dimensions 25 -k 50\n"};
  }

  void declare(Options& options) override {
    options.section("Generated data");
    options.count("clusters,k", "K", shape_.blobs, 1, max_clusters, "the number of blobs");
    declare_blobs(options, shape_);
    declare_seed(options, shape_.seed);
    options.section("Output");
    options.text("output,o", "FILE", path_,
                 "NAME.npy or NAME.csv; the centres go to NAME.centres.npy or NAME.centres.csv");
    options.flag("overwrite", overwrite_, "replace these files if they exist");
  }

  Exit run(Context& context) override {
    std::filesystem::path centres_path = path_;
    const std::string extension = centres_path.extension();
    if (extension != ".npy" && extension != ".csv") {
      throw UsageError("name the file to write with -o NAME.npy or -o NAME.csv");
    }
    if (shape_.rows == 0) throw UsageError("give the number of rows with --num-samples N");
    if (shape_.blobs == 0) throw UsageError("give the number of blobs with -k K");
    if (shape_.rows < shape_.blobs) {
      throw UsageError(fmt::format("{} rows are too few for k={}", shape_.rows, shape_.blobs));
    }
    centres_path.replace_extension(".centres" + extension);
    context.job.on_root([&] {
      check_output(path_, {}, overwrite_);
      check_output(centres_path, {}, overwrite_);
      write(context.console, extension == ".csv" ? Format::csv : Format::npy, centres_path);
    });
    print_summary(context, GenerateSummary{shape_, path_, centres_path});
    return Exit::done;
  }

 private:
  void write(Console& console, Format format, const std::filesystem::path& centres_path) const {
    const Blobs blobs(shape_);
    const std::vector<std::string> columns = numbered_columns(shape_.dimensions);
    OutputFile centres_file(centres_path);
    write_matrix(centres_file, format, columns, blobs.centres().values);

    OutputFile rows_file(path_);
    MatrixWriter<double> writer(rows_file, format, columns, shape_.rows);
    Buffer<double> values;
    for_each_piece({0, shape_.rows}, divide_up(1 << 20, shape_.dimensions), [&](Range rows) {
      values.resize(rows.size() * shape_.dimensions);
      blobs.generate(rows.begin, values);
      writer.write(values);
      const double done = static_cast<double>(rows.end) / static_cast<double>(shape_.rows);
      console.progress(fmt::format("generating: {:.0f}%", 100 * done), done);
    });
    rows_file.close();
    centres_file.commit();
    rows_file.commit();
  }

  BlobShape shape_;
  std::string path_;
  bool overwrite_ = false;
};

}  // namespace

std::unique_ptr<Command> generate_command() { return std::make_unique<Generate>(); }

}  // namespace kmeans
