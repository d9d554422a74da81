#include "cli/results.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <deque>
#include <filesystem>
#include <set>

#include "core/collectives.hpp"
#include "io/labelled_table.hpp"

namespace kmeans {
namespace {

namespace fs = std::filesystem;

constexpr const char* table_file_name = "table.csv";

/// Turns the values of the kept rows into one for each input row.
template <class T>
class GapFiller {
 public:
  using Write = std::function<void(std::span<const T>)>;

  GapFiller(T filler, Write write) : filler_(filler), write_(std::move(write)) {}

  void drop(std::span<const std::size_t> rows) {
    gaps_.insert(gaps_.end(), rows.begin(), rows.end());
  }

  /// Writes the next kept rows, and the dropped rows before, among and right after them.
  void keep(std::span<const std::byte> bytes) {
    std::span<const T> kept(reinterpret_cast<const T*>(bytes.data()), bytes.size() / sizeof(T));
    if (gaps_.empty()) return flush(kept);
    std::vector<T> filled;
    while (!gaps_.empty() && gaps_.front() - row_ - filled.size() <= kept.size()) {
      const std::size_t run = gaps_.front() - row_ - filled.size();
      filled.insert(filled.end(), kept.begin(), kept.begin() + run);
      filled.push_back(filler_);
      kept = kept.subspan(run);
      gaps_.pop_front();
    }
    flush(filled);
    flush(kept);
  }

 private:
  void flush(std::span<const T> values) {
    if (!values.empty()) write_(values);
    row_ += values.size();
  }

  T filler_;
  Write write_;
  std::deque<std::size_t> gaps_;
  /// The next input row to write.
  std::size_t row_ = 0;
};

void refuse_clashes(std::span<const std::string> outputs, std::span<const std::string> inputs) {
  std::set<fs::path> seen;
  for (const std::string& output : outputs) {
    std::error_code shown_later;
    const fs::path place = fs::weakly_canonical(fs::absolute(output), shown_later);
    if (shown_later) continue;
    if (!seen.insert(place).second) {
      throw Error(fmt::format("two outputs would be written to {}; rename one", output));
    }
    if (is_among(place.parent_path(), inputs) && fs::is_directory(place.parent_path())) {
      throw Error(
          fmt::format("{} would lie in an input folder, and be read as data the next time; "
                      "choose another place",
                      output));
    }
  }
}

}  // namespace

void OutputOptions::declare_folder(Options& options) {
  options.section("Output");
  options.text("output,o", "DIR", folder, "save the results in this folder");
  options.flag("overwrite", overwrite, "replace earlier results");
}

void OutputOptions::declare_labels(Options& options) {
  const auto choose = [this](const std::string& word) {
    format = static_cast<Format>(parse_choice(word, {"csv", "npy"}));
  };
  options.custom("format", "NAME", choose, "csv or npy (default: csv for tables, else npy)");
  options.flag("write-distances", distances, "also save each row's distance to its centroid");
  options.flag("write-table", table, "also save table.csv: the input with a cluster column");
}

void OutputOptions::settle(const Options& options) const {
  if (!wanted()) options.refuse({"format", "write-distances", "write-table"}, "needs -o DIR");
}

std::vector<std::string> OutputOptions::label_files(Format chosen) const {
  std::vector<std::string> names{file_name("labels", chosen)};
  if (distances) names.push_back(file_name("distances", chosen));
  if (table) names.emplace_back(table_file_name);
  return names;
}

struct Results::LabelFiles {
  std::optional<MatrixWriter<Label>> label_writer;
  std::optional<MatrixWriter<double>> distance_writer;
  std::optional<LabelledTable> table;
  GapFiller<Label> labels{-1, [this](std::span<const Label> values) {
                            label_writer->write(values);
                            if (table) table->write(values);
                          }};
  GapFiller<double> distances{
      NAN, [this](std::span<const double> values) { distance_writer->write(values); }};
};

Results::Results(Job& job, const OutputOptions& options, const Input& input, Others others)
    : job_(job), options_(options), input_(input), others_(std::move(others)) {}

Results::~Results() = default;

void Results::plan(std::vector<std::string> names) {
  names.emplace_back(summary_file_name);
  job_.on_root([&] {
    const fs::path folder = options_.folder;
    std::vector<std::string> outputs = others_.outputs;
    std::erase(outputs, "");
    if (options_.wanted()) {
      for (const std::string& name : names) outputs.push_back(folder / name);
    }
    refuse_clashes(outputs, input_.paths);
    if (!options_.wanted()) return;
    folder_.emplace(folder, names, others_.inputs, options_.overwrite, others_.resumed);
  });
}

void Results::write(const std::string& name, const std::function<void(OutputFile&)>& contents) {
  if (options_.wanted()) job_.on_root([&] { contents(folder_->create(name)); });
}

void Results::begin_labels(Format format, std::size_t rows) {
  if (!options_.wanted()) return;
  job_.on_root([&] {
    using Columns = std::vector<std::string>;
    label_files_ = std::make_unique<LabelFiles>();
    label_files_->label_writer.emplace(folder_->create(file_name("labels", format)), format,
                                       Columns{"cluster"}, rows, /*flat=*/true);
    if (options_.distances) {
      label_files_->distance_writer.emplace(folder_->create(file_name("distances", format)), format,
                                            Columns{"distance"}, rows, /*flat=*/true);
    }
    if (options_.table) label_files_->table.emplace(input_, folder_->create(table_file_name));
  });
}

void Results::add_labels(const Predictor::Block& block, std::span<const std::size_t> dropped) {
  if (!options_.wanted()) return;
  if (job_.is_root()) label_files_->labels.drop(dropped);
  job_.gather(std::as_bytes(std::span(block.labels)), sizeof(Label),
              [&](auto piece) { label_files_->labels.keep(piece); });
  if (!options_.distances) return;
  if (job_.is_root()) label_files_->distances.drop(dropped);
  job_.gather(std::as_bytes(std::span(block.distances)), sizeof(double),
              [&](auto piece) { label_files_->distances.keep(piece); });
}

void Results::end_labels() {
  if (!options_.wanted()) return;
  job_.on_root([&] {
    LabelFiles& files = *label_files_;
    files.labels.keep({});
    files.distances.keep({});
    files.label_writer->finish();
    if (files.distance_writer) files.distance_writer->finish();
    if (files.table) files.table->finish();
  });
}

Predictor::Totals label_stream(Context& context, RowStream& stream, Predictor& predictor,
                               Results& results) {
  while (const Batch* batch = stream.next()) {
    Predictor::Block block;
    together(context.job, [&] { block = predictor.label(batch->shard()); });
    results.add_labels(block, batch->dropped);
    context.console.progress(fmt::format("labelling: {:.0f}%", 100 * stream.progress()),
                             stream.progress());
  }
  results.end_labels();
  return predictor.totals(context.job);
}

}  // namespace kmeans
