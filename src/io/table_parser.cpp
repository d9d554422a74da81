#include "io/table_parser.hpp"

#include <fast_float/fast_float.h>
#include <fmt/format.h>

#include <cmath>
#include <limits>

#include "io/cells.hpp"
#include "io/shell_word.hpp"

namespace kmeans {

TableParser::TableParser(const TableForm& form, const TableOptions& options,
                         std::span<const std::size_t> columns, std::span<const std::size_t> unused)
    : form_(form),
      options_(options),
      slots_(form.layout.width, skipped),
      dimensions_(columns.size()),
      // With a comma as both, a number would run on into the next field.
      plain_(form.decimal != form.dialect.separator) {
  for (const std::size_t column : columns) plain_ = plain_ && !form.amounts.contains(column);
  for (const std::size_t column : unused) slots_[column] = watched;
  for (std::size_t i = 0; i < columns.size(); ++i) slots_[columns[i]] = static_cast<int>(i);
}

[[gnu::flatten]] bool TableParser::parse_plain(RecordScanner& scanner, double* row) const {
  const fast_float::parse_options format(fast_float::chars_format::general, form_.decimal);
  scanner.skip_blanks();
  if (*scanner.at == '#' || *scanner.at == '%') return false;
  for (std::size_t column = 0; column < slots_.size(); ++column) {
    if (column > 0 && !scanner.skip_separator()) return false;
    const int slot = slots_[column];
    if (slot >= 0) {
      const auto [stop, problem] =
          fast_float::from_chars_advanced(scanner.at, scanner.end, row[slot], format);
      if (problem != std::errc()) return false;
      scanner.at = stop;
    } else {
      const Field field = scanner.read_field();
      if (scanner.open_quote || (slot == watched && !field.text.empty())) return false;
    }
  }
  while (!is_line_end(*scanner.at) && scanner.skip_separator()) continue;
  if (!is_line_end(*scanner.at)) return false;
  scanner.skip_line_end();
  return true;
}

std::optional<double> TableParser::value_of(std::string_view cell, std::size_t column) const {
  const auto style = form_.amounts.find(column);
  const bool amount = style != form_.amounts.end();
  if (const auto value = amount ? style->second.read(cell) : parse_cell(cell, form_.decimal)) {
    return value;
  }
  if (is_missing(cell, options_.missing_values)) return std::numeric_limits<double>::quiet_NaN();
  if (amount) return {};
  if (options_.decimal) return parse_grouped_cell(cell, form_.decimal);
  if (form_.either_decimal && !is_ambiguous_number(cell)) return parse_cell(cell, ',');
  return {};
}

std::string TableParser::explain_cell(const Record& record, std::size_t column) const {
  const std::string_view cell = record.fields[column].text;
  const std::string start = fmt::format(", {}: {}", form_.layout.describe(column), quote(cell));
  const std::string leave_out = fmt::format("leave the column out with --exclude {}", column + 1);
  const auto mark_name = [](char mark) { return mark == '.' ? "point" : "comma"; };
  const char other_mark = form_.decimal == '.' ? ',' : '.';

  if (!form_.header.empty() && cell == form_.header[column]) {
    return start + " repeats the header; delete this line, or pass the files without joining them";
  }
  if (has_totals_label(record) && !form_.totals_are_data) {
    return start + " is not a number, and the line looks like a row of totals; delete it";
  }
  if (const auto style = form_.amounts.find(column); style != form_.amounts.end()) {
    const Amount amount(cell);
    const bool readable = amount.value('.') || amount.value(',');
    if (readable && amount.symbol != style->second.symbol) {
      return fmt::format("{} is not in {}, as others in the column are; use one unit, or {}", start,
                         quote(style->second.symbol), leave_out);
    }
    if (readable) {
      return start +
             " may have a decimal mark or a thousands separator; use one decimal mark "
             "throughout, and name it with --decimal point or --decimal comma";
    }
  }
  if (is_ambiguous_number(cell) && !options_.decimal) {
    return start +
           " may have a decimal mark or a thousands separator; name the decimal mark with "
           "--decimal point or --decimal comma";
  }
  for (const char mark : {form_.decimal, other_mark}) {
    if (!parse_grouped_cell(cell, mark) || parse_cell(cell, mark)) continue;
    return fmt::format("{} has a thousands separator; to accept it, add --decimal {}", start,
                       mark_name(mark));
  }
  if (parse_cell(cell, other_mark)) {
    return fmt::format(
        "{} has a decimal {}, but the table is read with decimal {}s; use one mark "
        "throughout, and name it with --decimal",
        start, mark_name(other_mark), mark_name(form_.decimal));
  }
  if (dressing_of(cell)) {
    return fmt::format("{} has a unit, a symbol or a separator in it; save plain numbers, or {}",
                       start, leave_out);
  }
  const std::string shown = quote(cell);
  const std::string marker = shell_word(shown.substr(1, shown.size() - 2));
  const bool no_numbers =
      std::none_of(record.fields.begin(), record.fields.end(),
                   [&](auto& field) { return kind_of(field.text, {}) == CellKind::number; });
  if (no_numbers && form_.layout.width > 1) {
    return start +
           " is not a number; if the line holds units or a remark, delete it or start it "
           "with #; if the cell marks a missing value, add --missing-value " +
           marker;
  }
  return fmt::format(
      "{} is not a number; correct it, mark it as missing with --missing-value {}, "
      "or {}{}",
      start, marker, leave_out,
      form_.header.empty() ? "; if the line names the columns, add --header yes" : "");
}

std::string TableParser::parse_record(const Record& record, double* row) const {
  if (record.kind == Record::Kind::open_quote) return open_quote_problem;
  const std::size_t width = slots_.size();
  // Where blanks separate the fields, a comment may follow the last.
  const bool remark = form_.dialect.separator == ' ' && record.fields.size() > width &&
                      record.fields[width].text.starts_with('#');
  if (!record.fits(width) && !remark) {
    const bool longer = record.filled() > width;
    const std::size_t fields = longer ? record.filled() : record.fields.size();
    const bool commas = form_.dialect.separator == ',';
    return fmt::format(
        " has {} field{}, but the table has {}; {}{}", fields, fields == 1 ? "" : "s", width,
        longer && commas ? "quote any cell with a comma in it, and take thousands separators out"
                         : "correct the line, or if it is not a row, start it with #",
        commas && std::min(fields, width) == 1 && options_.decimal != ','
            ? "; for one column with decimal commas, add --decimal comma"
            : "");
  }
  for (std::size_t column = 0; column < width; ++column) {
    const std::string_view cell = record.fields[column].text;
    if (slots_[column] == watched && kind_of(cell, options_.missing_values) == CellKind::number) {
      return fmt::format(
          ", {}: {} is the first number in a column that was empty until here; name "
          "the column in --columns, with --missing drop or mean, or in --exclude",
          form_.layout.describe(column), quote(cell));
    }
    if (slots_[column] < 0) continue;
    const std::optional<double> value = value_of(cell, column);
    if (!value) return explain_cell(record, column);
    row[slots_[column]] = *value;
  }
  return "";
}

std::string TableParser::judge_comment(const Record& comment) const {
  // A first column of text may hold "#1 Dad" or "#ff0000".
  const std::string_view text = trim(comment.text);
  if (form_.layout.contents[0] != Content::text || text.size() < 2 || text[0] != '#' ||
      text[1] == ' ')
    return "";
  const std::string line = std::string(text) + '\n';
  Record record;
  RecordScanner(line, {form_.dialect.separator, false}).read(record);
  std::vector<double> row(dimensions_);
  if (!parse_record(record, row.data()).empty()) return "";
  return " starts with # but is otherwise a row; put a space after the # if it is a comment, or "
         "quotes around the first cell if it is a row";
}

void TableParser::parse(TablePiece& piece) const {
  piece.row_lines.clear();
  piece.sums.assign(dimensions_, 0);
  piece.squares.assign(dimensions_, 0);
  piece.empty_row_line.reset();
  RecordScanner scanner({piece.text.data(), piece.text.size()}, form_.dialect);
  RecordScanner last_row = scanner;
  Record record;
  while (!scanner.done() && piece.problem.empty()) {
    const std::size_t used = piece.row_lines.size() * dimensions_;
    if (used + dimensions_ > piece.values.size()) piece.values.resize(2 * (used + dimensions_));
    double* const row = &piece.values[used];
    const RecordScanner start = scanner;
    if (!plain_ || !parse_plain(scanner, row)) {
      scanner = start;
      scanner.read(record);
      piece.problem_line = start.line;
      if (record.kind == Record::Kind::empty) {
        if (record.fields.size() > 1 && !piece.empty_row_line) piece.empty_row_line = start.line;
        continue;
      }
      const bool comment = record.kind == Record::Kind::comment;
      piece.problem = comment ? judge_comment(record) : parse_record(record, row);
      if (comment || !piece.problem.empty()) continue;
    }
    piece.row_lines.push_back(start.line);
    for (std::size_t i = 0; i < dimensions_; ++i) {
      const double value = std::isnan(row[i]) ? 0 : row[i];
      piece.sums[i] += value;
      piece.squares[i] += value * value;
    }
    last_row = start;
  }
  piece.lines = scanner.line;
  if (piece.row_lines.empty()) return;
  last_row.read(record);
  piece.last_row_says_total = !form_.totals_are_data && has_totals_label(record);
}

}  // namespace kmeans
