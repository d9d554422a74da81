// The result folder, as all ranks see it: the root writes, and all learn of a failure.
#pragma once

#include <functional>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "cli/input.hpp"
#include "io/matrix_writer.hpp"
#include "io/result_folder.hpp"
#include "kmeans/kmeans.hpp"

namespace kmeans {

struct OutputOptions {
  std::string folder;
  bool overwrite = false;
  std::optional<Format> format;
  bool distances = false;
  bool table = false;

  void declare_folder(Options& options);
  /// For commands that label rows.
  void declare_labels(Options& options);
  void settle(const Options& options) const;

  bool wanted() const { return !folder.empty(); }
  Format format_for(const InputFacts& facts) const {
    return format.value_or(facts.table ? Format::csv : Format::npy);
  }
  /// The files with a line for each input row.
  std::vector<std::string> label_files(Format chosen) const;
};

/// Without -o it writes nothing.
class Results {
 public:
  /// What the results must not replace.
  struct Others {
    std::vector<std::string> inputs;
    /// This run's files outside the results, such as its checkpoint; "" stands for none.
    std::vector<std::string> outputs = {};
    /// The fingerprint of the run being resumed, whose results may be replaced.
    std::string resumed = {};
  };

  Results(Job& job, const OutputOptions& options, const Input& input, Others others);
  ~Results();

  /// Refuses the run unless these files and the summary can be written. Call it before loading,
  /// and again once the input has settled the format.
  void plan(std::vector<std::string> names);

  /// Has the root write one of the files.
  void write(const std::string& name, const std::function<void(OutputFile&)>& contents);

  /// `rows`, dropped ones included, need not be known.
  void begin_labels(Format format, std::size_t rows);
  /// This rank's share of the next kept rows, and on the root the input rows dropped among them.
  void add_labels(const Predictor::Block& block, std::span<const std::size_t> dropped);
  void end_labels();

  /// Lists the files in the root's summary, adds it to them, and publishes all.
  template <class Summary>
  void commit(Summary& summary) {
    write(summary_file_name, [&](OutputFile& file) {
      summary.run.folder = options_.folder;
      summary.run.files = folder_->names();
      file.write(as_json(summary));
      folder_->commit(summary.run.fingerprint);
    });
  }

 private:
  struct LabelFiles;

  Job& job_;
  const OutputOptions& options_;
  const Input& input_;
  Others others_;
  /// On the root.
  std::optional<ResultFolder> folder_;
  std::unique_ptr<LabelFiles> label_files_;
};

/// Labels all rows of `stream` into `results`.
Predictor::Totals label_stream(Context& context, RowStream& stream, Predictor& predictor,
                               Results& results);

}  // namespace kmeans
