#include "io/table_header.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <optional>

#include "io/table_columns.hpp"

namespace kmeans {
namespace {

using SampleRows = std::span<const SampleRow>;

bool is_year(double value) { return value >= 1800 && value <= 2200; }

/// The numbers of `row`, if each is above the one before.
std::vector<double> rising_numbers(const SampleRow& row) {
  std::vector<double> values;
  for (std::size_t c = 0; c < row.fields.size(); ++c) {
    if (!row.is_number(c)) continue;
    const std::string_view text = row.fields[c].text;
    const auto value = parse_cell(text, text.find(',') == std::string_view::npos ? '.' : ',');
    if (!value || (!values.empty() && !(*value > values.back()))) return {};
    values.push_back(*value);
  }
  return values;
}

bool evenly_spaced(const std::vector<double>& values) {
  for (std::size_t i = 2; i < values.size(); ++i) {
    if (values[i] - values[i - 1] != values[1] - values[0]) return false;
  }
  return !values.empty();
}

/// What stands below the numbers of a first row.
struct Contrast {
  bool top_is_integers = true;
  std::size_t numbers = 0;
  std::size_t fractions = 0;
  bool years = false;
  /// Some row has as many rising numbers.
  bool rising = false;

  Contrast(const SampleRow& top, SampleRows body, std::size_t top_numbers) {
    for (const SampleRow& row : body) {
      rising |= rising_numbers(row).size() >= top_numbers;
      for (std::size_t c = 0; c < std::min(top.fields.size(), row.fields.size()); ++c) {
        if (!top.is_number(c)) continue;
        top_is_integers &= is_integer(top.fields[c].text);
        if (!row.is_number(c)) continue;
        const std::string_view text = row.fields[c].text;
        ++numbers;
        fractions += is_integer(text) ? 0 : 1;
        years |= is_integer(text) && is_year(*parse_cell(text, '.'));
      }
    }
  }
};

class HeaderFinder {
 public:
  HeaderFinder(const InputFile& file, SampleRows rows, Dialect dialect, const TableOptions& options)
      : file_(file), rows_(rows), dialect_(dialect), options_(options) {
    const std::size_t usual = usual_fields(rows);
    for (const SampleRow& row : rows) {
      if (row.fields.size() == usual) width_ = std::max({width_, row.filled(), std::size_t{1}});
    }
    std::vector<std::size_t> numbers(width_);
    std::vector<std::size_t> words(width_);
    for (const SampleRow& row : rows) {
      if (!row.fits(width_)) continue;
      for (std::size_t c = 0; c < width_; ++c) {
        numbers[c] += row.is_number(c);
        words[c] += row.is_word(c);
      }
    }
    for (std::size_t c = 0; c < width_; ++c) {
      if (numbers[c] > 0 && 4 * numbers[c] >= words[c]) numeric_.push_back(c);
      if (numbers[c] + words[c] > 0) used_.push_back(c);
    }
  }

  TableHeader find() const {
    std::size_t first = 0;
    while (first < rows_.size() && !is_names(rows_[first]) && !is_data(rows_[first])) ++first;
    if (first == rows_.size()) return options_.header == false ? headless(0) : headed(0);
    if (is_names(rows_[first])) {
      // A title may have as many words as the table has columns, but then it stands apart.
      for (std::size_t row = first; row + 1 < rows_.size(); ++row) {
        const SampleRow& next = rows_[row + 1];
        if (next.nonempty() == 0) continue;
        if (!is_names(next)) break;
        const bool phrase = width_ == 1 && rows_[row].text.find(' ') != std::string_view::npos;
        if (gap_after(row) || rows_[row].nonempty() == 0 || phrase) first = row + 1;
      }
      return options_.header == false ? headless(first) : headed(first);
    }
    while (first > 0 && is_flawed_data(rows_[first - 1])) --first;
    refuse_one_column(first);
    if (options_.header == false) return headless(first);
    if (first > 0 && lacks_corner(first - 1)) return headed(first - 1);
    if (first > 0) refuse_uneven_header(first - 1);
    if (options_.header == true) return headed(first);
    if (!names_are_numbers(first)) return headless(first);
    TableHeader header = headed(first);
    header.numeric = true;
    return header;
  }

 private:
  TableHeader headless(std::size_t row) const { return {width_, {}, row, row}; }

  TableHeader headed(std::size_t row) const {
    TableHeader header = {width_, {}, row, row + 1};
    if (rows_[row].fields.size() < width_) header.names.emplace_back();
    for (const Field& field : rows_[row].fields) header.names.push_back(field.unescaped());
    header.names.resize(width_);
    return header;
  }

  std::size_t words_over_numbers(const SampleRow& row) const {
    return std::count_if(numeric_.begin(), numeric_.end(),
                         [&](std::size_t c) { return row.is_word(c); });
  }

  std::size_t numbers_in_place(const SampleRow& row) const {
    return std::count_if(numeric_.begin(), numeric_.end(),
                         [&](std::size_t c) { return row.is_number(c); });
  }

  bool is_names(const SampleRow& row) const {
    if (!row.fits(width_)) return false;
    // An empty corner stands for the name of a row index.
    const bool corner = row.fields[0].text.empty() && !used_.empty() && used_[0] == 0;
    return 2 * (row.nonempty() + (corner ? 1 : 0)) > used_.size() &&
           words_over_numbers(row) > numbers_in_place(row) && !recurs(row);
  }

  /// Whether one of its words is also a value in the rows of data, as in a first row with bad
  /// numbers.
  bool recurs(const SampleRow& row) const {
    const auto has_same_text = [&](const SampleRow& other) {
      return is_data(other) && std::any_of(used_.begin(), used_.end(), [&](std::size_t c) {
               return row.is_word(c) && row.fields[c].text == other.fields[c].text;
             });
    };
    return options_.header != true && std::count_if(rows_.begin(), rows_.end(), has_same_text) > 1;
  }

  bool is_data(const SampleRow& row) const {
    return row.fits(width_) && 2 * numbers_in_place(row) > numeric_.size();
  }

  /// A row with gaps, bad cells or the wrong length must be reported, not taken for a title.
  bool is_flawed_data(const SampleRow& row) const {
    const std::size_t words = row.count(CellKind::word);
    if (!row.fits(width_)) return row.numbers() > words;
    return words == 0 || (row.nonempty() > 1 && 2 * row.nonempty() >= used_.size()) ||
           (words_over_numbers(row) == 0 && row.numbers() > 0);
  }

  bool gap_after(std::size_t row) const { return rows_[row + 1].line > rows_[row].line + 1; }

  /// R's write.table gives the column of row names no field in the header.
  bool lacks_corner(std::size_t row) const {
    const SampleRow& names = rows_[row];
    if (names.fields.size() + 1 != width_ || gap_after(row)) return false;
    const auto first_count = parse_cell(rows_[row + 1].fields[0].text, '.');
    bool counts = first_count == 0 || first_count == 1;
    bool labelled = true;
    for (std::size_t i = row + 1; i < rows_.size(); ++i) {
      const Field& name = rows_[i].fields[0];
      counts = counts && parse_cell(name.text, '.') == *first_count + double(i - row - 1);
      labelled = labelled && ((name.quoted && is_integer(name.text)) || rows_[i].is_word(0));
    }
    // But for R's quotes, it could be a title above two columns, or a number split at its comma.
    if (width_ == 2 || dialect_.separator == ',') {
      return names.fields[0].quoted && rows_[row + 1].fields[0].quoted;
    }
    return labelled || (counts && rows_.size() > row + 2);
  }

  /// Whether the rows from `first` on could as well be one column with decimal commas.
  bool may_be_one_column(std::size_t first) const {
    const auto is_one_number = [](const SampleRow& row) { return parse_cell(row.text, ','); };
    return dialect_.separator == ',' && width_ == 2 && !options_.separator &&
           std::all_of(rows_.begin() + first, rows_.end(), is_one_number);
  }

  /// Two integers are not written as 3,05.
  void refuse_one_column(std::size_t first) const {
    if (!may_be_one_column(first)) return;
    for (const SampleRow& row : rows_.subspan(first)) {
      if (row.fields.size() < 2 || row.fields[1].text.size() < 2 || row.fields[1].text[0] != '0')
        continue;
      file_.fail(
          fmt::format("line {}: {} may be one number or two; say which with --decimal comma or "
                      "--separator comma",
                      row.line + 1, quote(row.text)));
    }
  }

  /// Unquoted decimal commas split numbers in two, and only the header's length gives that away.
  void refuse_uneven_header(std::size_t row) const {
    const SampleRow& names = rows_[row];
    if (dialect_.separator == ' ' || gap_after(row) || names.fits(width_)) return;
    const bool one_split_column = names.filled() == 1 && may_be_one_column(row + 1);
    // A sentence has a space after its commas.
    const bool prose = names.text.find(", ") != std::string_view::npos &&
                       rows_[row + 1].text.find(", ") == std::string_view::npos;
    if (!one_split_column && (names.nonempty() < 2 || prose)) return;
    file_.fail(fmt::format(
        "line {} has {} fields, but the header on line {} has {}; give each column one name, or if "
        "that line is a title, start it with #{}",
        rows_[row + 1].line + 1, width_, names.line + 1, names.filled(),
        one_split_column ? "; if the commas are decimal marks, add --decimal comma" : ""));
  }

  /// Whether a first row with numbers in it is a header all the same, as with pandas' 0, 1, 2, with
  /// years or with wavelengths.
  bool names_are_numbers(std::size_t row) const {
    const SampleRow& top = rows_[row];
    const std::vector<double> values = rising_numbers(top);
    const SampleRows body = rows_.subspan(row + 1);
    if (values.empty() || body.empty() || !top.fits(width_)) return false;
    const Contrast below(top, body, values.size());
    const bool steps = below.top_is_integers && evenly_spaced(values);
    const bool counts = steps && values[0] == 0 && values.back() + 1 == double(values.size());
    const bool years =
        below.top_is_integers && values.size() > 1 && is_year(values[0]) && is_year(values.back());
    const bool plenty = below.numbers >= 20;
    if (values.size() + 1 == width_ && !top.is_number(0)) {
      const bool indexed = body[0].is_word(0) || counts_rows(body, 0);
      if (top.fields[0].text.empty() ? indexed || counts : body[0].is_number(0) && counts)
        return true;
    }
    if (years && (!below.years || (top.is_word(0) && body[0].is_number(0)))) return true;
    if (counts && values.size() > 1 && plenty && 2 * below.fractions >= below.numbers) return true;

    const bool only_integers = below.top_is_integers && below.fractions == below.numbers &&
                               (values.size() > 2 ? plenty || counts : plenty && counts);
    // Eight numbers rise by chance once in 40,320 times.
    const std::size_t least_rising = counts ? 4 : steps ? 5 : 8;
    if (only_integers || (plenty && !below.rising && values.size() >= least_rising)) {
      file_.fail(
          fmt::format("line {} is unlike the rows below it and may hold the columns' names; "
                      "say which with --header yes or --header no",
                      top.line + 1));
    }
    return false;
  }

  const InputFile& file_;
  SampleRows rows_;
  Dialect dialect_;
  const TableOptions& options_;
  std::size_t width_ = 0;
  /// The columns that have anything, and those that have numbers.
  std::vector<std::size_t> used_;
  std::vector<std::size_t> numeric_;
};

/// numpy.savetxt and gnuplot write the names in a comment, on the line above the first row.
std::vector<std::string> names_in_comment(std::string_view above, Dialect dialect,
                                          std::size_t width) {
  const std::size_t last = above.find_last_not_of("\r\n");
  if (last == std::string_view::npos || width < 2) return {};
  const std::string_view line = above.substr(above.find_last_of("\r\n", last) + 1);
  if (!line.starts_with('#')) return {};
  Record record;
  RecordScanner(line.substr(1), dialect).read(record);
  if (record.kind != Record::Kind::row || record.filled() != width) return {};
  std::vector<std::string> names;
  for (const Field& field : std::span(record.fields).first(width)) {
    if (parse_cell(field.text, '.') || field.text.ends_with(':')) return {};
    names.push_back(field.unescaped());
  }
  return names;
}

}  // namespace

TableHeader find_header(const InputFile& file, std::string_view text, SampleRows rows,
                        Dialect dialect, const TableOptions& options) {
  TableHeader header = HeaderFinder(file, rows, dialect, options).find();
  if (header.names.empty() && options.header != false) {
    header.names = names_in_comment(
        text.substr(0, rows[header.first_row].text.data() - text.data()), dialect, header.width);
  }
  return header;
}

}  // namespace kmeans
