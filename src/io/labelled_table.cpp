#include "io/labelled_table.hpp"

#include <fmt/compile.h>
#include <fmt/format.h>

#include <algorithm>

#include "core/threads.hpp"
#include "io/cells.hpp"
#include "io/data_set.hpp"
#include "io/input_files.hpp"
#include "io/matrix_writer.hpp"
#include "io/table_form.hpp"

namespace kmeans {
namespace {

/// A spreadsheet runs a cell that starts like a formula, unless it is a number.
bool starts_a_formula(std::string_view text) {
  if (text.size() < 2 || (text[0] != '=' && text[0] != '+' && text[0] != '-' && text[0] != '@')) {
    return false;
  }
  const auto in_number = [](char c) { return is_digit(c) || c == '.' || c == ','; };
  if ((text[0] == '-' || text[0] == '+') && std::all_of(text.begin() + 1, text.end(), in_number)) {
    return false;
  }
  // With letters, as in -USD5, an amount could pass for a reference to a cell.
  const Amount amount(text);
  const bool lettered = lower_case(amount.symbol) != amount.symbol;
  if (!amount.symbol.empty() && !lettered && (amount.value('.') || amount.value(','))) return false;
  return !parse_cell(text, '.') && !parse_cell(text, ',');
}

void append_cell(const Field& field, char separator, std::string& line) {
  const std::string_view text = field.text;
  const bool guarded = starts_a_formula(text);
  // A spreadsheet that expects another separator must not find a formula behind one.
  const bool quoted = field.quoted || std::any_of(text.begin(), text.end(), [&](char c) {
                        return c == separator || c == '"' || c == ';' || c == '\t' || c == '#';
                      });
  if (quoted) line += '"';
  if (guarded) line += '\'';
  if (quoted && !field.quoted) {
    for (const char c : text) line.append(c == '"' ? 2 : 1, c);
  } else {
    line += text;
  }
  if (quoted) line += '"';
}

/// Some rows as text, each ending in a separator and lacking its label.
struct Lines {
  Buffer<char> source;
  std::string text;
  std::vector<std::size_t> ends;
};

/// The rows of one file, with the columns of the first.
class FileLines {
 public:
  FileLines(const std::string& path, const InputOptions& input) : source_(open_rows(path, input)) {
    if (!layout().is_table()) return;
    const InputFile file(path);
    form_ = read_form(file, stream_.emplace(file), input.table);
  }

  const Layout& layout() const { return source_->layout(); }
  const TableForm& form() const { return form_; }

  void select(std::vector<std::size_t> columns) {
    columns_ = std::move(columns);
    if (!stream_) source_->select(columns_, {});
  }

  /// Fills some of `wave`, and returns how many: 0 at the end.
  std::size_t read(std::span<Lines> wave, char separator) {
    std::size_t count = 0;
    std::vector<Rows> blocks;
    for (; count < wave.size(); ++count) {
      if (stream_) {
        if (stream_->exhausted() || !stream_->read(form_.dialect, wave[count].source)) break;
      } else {
        constexpr std::size_t block_values = std::size_t{1} << 14;
        Rows& block = blocks.emplace_back(Element::float64, 0, columns_.size());
        next_row_ += source_->read(next_row_, divide_up(block_values, columns_.size()), block);
        if (block.count() == 0) break;
      }
    }
    parallel_for(count, [&](std::size_t i, std::size_t /*thread*/) {
      wave[i].text.clear();
      wave[i].ends.clear();
      stream_ ? copy_records(separator, wave[i]) : print_values(blocks[i], separator, wave[i]);
    });
    return count;
  }

 private:
  void copy_records(char separator, Lines& lines) const {
    Record record;
    for (RecordScanner scanner({lines.source.data(), lines.source.size()}, form_.dialect);
         !scanner.done();) {
      scanner.read(record);
      if (record.kind != Record::Kind::row) continue;
      record.fields.resize(columns_.size());
      for (const std::size_t column : columns_) {
        append_cell(record.fields[column], separator, lines.text);
        lines.text += separator;
      }
      lines.ends.push_back(lines.text.size());
    }
  }

  void print_values(const Rows& block, char separator, Lines& lines) const {
    const bool single = layout().element != Element::float64;
    for (std::size_t i = 0; i < block.count(); ++i) {
      for (const double value :
           std::span(reinterpret_cast<const double*>(block.view().row(i)), block.dimensions)) {
        char digits[32];
        char* const end = single ? fmt::format_to(digits, FMT_COMPILE("{}"), float(value))
                                 : fmt::format_to(digits, FMT_COMPILE("{}"), value);
        lines.text.append(digits, end) += separator;
      }
      lines.ends.push_back(lines.text.size());
    }
  }

  std::unique_ptr<RowSource> source_;
  std::vector<std::size_t> columns_;
  std::size_t next_row_ = 0;
  /// Only for a table, whose cells are copied as they are written.
  std::optional<TextStream> stream_;
  TableForm form_;
};

}  // namespace

struct LabelledTable::State {
  InputOptions input;
  OutputFile& output;
  std::vector<std::string> files = list_files(input.paths);

  /// Of the first file with any columns.
  Layout layout = {};
  std::string first_path = {};
  char separator = ',';

  std::size_t next_file = 0;
  std::optional<FileLines> file = {};
  std::vector<Lines> wave = std::vector<Lines>(std::min(8 * thread_count(), 64));
  std::size_t wave_size = 0;
  std::size_t piece = 0;
  std::size_t row = 0;
  std::string pending = {};

  void write_header(const TableForm& form) {
    // Without it, Excel garbles every letter beyond ASCII.
    if (form.byte_order_mark) pending += utf8_mark;
    // Semicolons stay, since the user's spreadsheet expects them, and decimal commas need them.
    if (form.dialect.separator == ';' || form.decimal == ',') separator = ';';
    for (std::size_t c = 0; c < layout.width; ++c) {
      const bool corner = c == 0 && layout.content(c) == Content::index;
      pending += (corner ? "" : csv_cell(layout.name(c))) + separator;
    }
    std::string name = "cluster";
    for (int n = 2; !find_columns(layout, {&name, 1}).empty(); ++n)
      name = fmt::format("cluster_{}", n);
    pending += name + '\n';
  }

  bool open_next_file() {
    for (file.reset(); !file && next_file < files.size(); ++next_file) {
      const Layout& found = file.emplace(files[next_file], input).layout();
      if (found.width == 0) {
        file.reset();
        continue;
      }
      if (layout.width == 0) {
        layout = found;
        first_path = files[next_file];
        write_header(file->form());
      }
      file->select(align_columns(layout, first_path, found, files[next_file]));
    }
    return file.has_value();
  }

  /// Moves on until `wave[piece]` has a line `row`. Returns false at the end of the input.
  bool reach_line() {
    while (piece == wave_size || row == wave[piece].ends.size()) {
      row = 0;
      if (++piece < wave_size) continue;
      piece = 0;
      wave_size = file ? file->read(wave, separator) : 0;
      if (wave_size == 0 && !open_next_file()) return false;
    }
    return true;
  }

  [[noreturn]] void refuse_changed() const { kmeans::refuse_changed(files[next_file - 1]); }
};

LabelledTable::LabelledTable(const InputOptions& input, OutputFile& file)
    : state_(new State{input, file}) {}

LabelledTable::~LabelledTable() = default;

void LabelledTable::write(std::span<const Label> labels) {
  constexpr std::size_t flush_bytes = std::size_t{1} << 20;
  State& state = *state_;
  for (const Label label : labels) {
    if (!state.reach_line()) state.refuse_changed();
    const Lines& lines = state.wave[state.piece];
    const std::size_t begin = state.row == 0 ? 0 : lines.ends[state.row - 1];
    state.pending.append(lines.text, begin, lines.ends[state.row++] - begin);
    state.pending.append(fmt::format_int(label).c_str()) += '\n';
    if (state.pending.size() < flush_bytes) continue;
    state.output.write(state.pending);
    state.pending.clear();
  }
}

void LabelledTable::finish() {
  if (state_->reach_line()) state_->refuse_changed();
  state_->output.write(state_->pending);
}

}  // namespace kmeans
