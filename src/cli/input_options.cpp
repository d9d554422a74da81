#include <filesystem>

#include "cli/input.hpp"
#include "io/input_files.hpp"
#include "parallel/broadcast.hpp"

namespace kmeans {
namespace {

/// `words` name the `marks`, which may also be given as themselves.
char parse_mark(const std::string& word, const std::vector<std::string_view>& words,
                std::string_view marks) {
  if (word.size() == 1 && marks.find(word[0]) != std::string_view::npos) return word[0];
  return marks[parse_choice(word == "\\t" ? "tab" : word, words)];
}

}  // namespace

void declare_input(Options& options, Input& input) {
  TableOptions& table = input.table;
  options.section("Input");
  options.repeated("columns", "LIST", input.columns,
                   "names, numbers from 1 and ranges, such as mass,3-6 (default: every numeric "
                   "column but row indexes and ids)");
  options.repeated("exclude", "LIST", input.exclude, "columns to leave out");
  options.choice("missing", "HOW", input.missing, {"error", "drop", "mean"},
                 "a missing value is an error (default), or drop its row, which gets label -1, or "
                 "read it as the column's mean");
  options.repeated("missing-value", "TEXT", table.missing_values,
                   "a marker such as -200, beside empty, NA, N/A, NaN, null and ?; repeatable");
  options.text("weights", "COLUMN|FILE", input.weights, "one weight a row");
  options.text("dataset", "PATH", input.dataset,
               "inside an HDF5 file (default: its only 2-D numeric dataset)");
  options.custom(
      "separator", "MARK",
      [&table](const std::string& word) {
        table.separator = parse_mark(word, {"comma", "semicolon", "tab", "space", "bar"}, ",;\t |");
      },
      "comma, semicolon, tab, space or bar (default: as the table shows)");
  options.custom(
      "decimal", "MARK",
      [&table](const std::string& word) {
        table.decimal = parse_mark(word, {"point", "comma"}, ".,");
      },
      "point or comma; the other may then separate thousands (default: as the table shows)");
  options.custom(
      "header", "yes|no",
      [&table](const std::string& word) { table.header = parse_choice(word, {"yes", "no"}) == 0; },
      "whether the first row names the columns (default: as the table shows)");
  options.choice("io", "HOW", input.io, {"scatter", "parallel"},
                 "scatter: rank 0 reads and deals out (default); parallel: each rank reads its own "
                 "rows");
}

std::vector<std::string> input_option_names() {
  return {"columns", "exclude",   "missing", "missing-value", "weights",
          "dataset", "separator", "decimal", "header",        "io"};
}

std::vector<std::string> files_read(Job& job, const Input& input) {
  std::vector<std::string> files;
  job.on_root([&] {
    files = list_files(input.paths);
    std::error_code a_column;
    if (std::filesystem::exists(input.weights, a_column)) files.push_back(input.weights);
  });
  broadcast(job, files);
  return files;
}

}  // namespace kmeans
