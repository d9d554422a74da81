#include "io/table_sample.hpp"

#include <algorithm>
#include <map>
#include <tuple>

namespace kmeans {
namespace {

/// Enough to outvote a title, and few enough to try every separator on.
constexpr std::size_t rows_to_try = 100;
constexpr std::size_t most_title_rows = 20;

/// How well a separator explains the text. Members are in order of importance.
struct Merit {
  /// It cuts the rows into several fields, some of them numbers.
  bool splits = false;
  /// Shares of the rows.
  double even = 0;
  double only_numbers = 0;
  /// It leaves the commas inside numbers.
  bool decimal_commas = false;
  /// Some row of words has as many fields.
  bool headed = false;
  /// Where not all cells are numbers.
  double numbers_a_row = 0;
  auto operator<=>(const Merit&) const = default;
};

/// 1 234 counts, so that it is not read as two numbers where tabs separate the fields.
bool has_only_numbers(const SampleRow& row) {
  for (std::size_t c = 0; c < row.fields.size(); ++c) {
    const std::string_view text = row.fields[c].text;
    if (text.empty() || row.kinds[c] == CellKind::number) continue;
    const bool spaced = text.find(' ') != std::string_view::npos;
    if (!spaced || !(parse_grouped_cell(text, '.') || parse_grouped_cell(text, ','))) return false;
  }
  return true;
}

Merit merit_of(std::span<const SampleRow> all, char separator) {
  // A title may fall into as many words as the rows have fields.
  const std::span<const SampleRow> rows = all.subspan(std::min(all.size() / 2, most_title_rows));
  const std::size_t usual = usual_fields(rows);
  // Some rows may end in a separator and others not.
  std::map<std::size_t, std::size_t> rows_by_filled;
  std::size_t even = 0;
  std::size_t even_filled = 0;
  std::size_t only_numbers = 0;
  std::size_t numbers = 0;
  std::size_t decimal_commas = 0;
  Merit merit;
  for (const SampleRow& row : rows) {
    if (row.filled() > 1) even_filled = std::max(even_filled, ++rows_by_filled[row.filled()]);
    if (row.fields.size() != usual) continue;
    ++even;
    merit.splits |= usual > 1 && row.numbers() > 0;
    only_numbers += has_only_numbers(row);
    numbers += row.count(CellKind::number);
    for (std::size_t c = 0; c < usual; ++c) {
      const Field& field = row.fields[c];
      decimal_commas += row.kinds[c] == CellKind::number && !field.quoted &&
                        field.text.find(',') != std::string_view::npos;
    }
  }
  if (!merit.splits) return {};
  const auto share = [&](std::size_t count) { return double(count) / double(rows.size()); };
  merit.even = share(std::max(even, even_filled));
  merit.only_numbers = share(only_numbers);
  merit.headed = std::any_of(all.begin(), all.end(), [&](const SampleRow& row) {
    return row.fields.size() == usual && row.numbers() == 0;
  });
  // Blanks also split "12 High Street" and "Sample 1,5", so it takes more to speak for them.
  const double handicap = separator == ' ' ? 1 : 0;
  merit.decimal_commas = share(decimal_commas) > handicap;
  if (only_numbers < rows.size()) merit.numbers_a_row = share(numbers) - handicap;
  return merit;
}

char find_separator(std::string_view text, bool comments, const TableOptions& options) {
  const bool commas_are_decimal =
      options.decimal == ',' && text.find('"') == std::string_view::npos;
  char best = commas_are_decimal ? ';' : ',';
  Merit best_merit;
  // The earlier wins a tie: a comma beside any other separator is a decimal comma.
  for (const char separator : {'\t', ';', '|', ',', ' '}) {
    if (text.find(separator) == std::string_view::npos && separator != ' ') continue;
    if (separator == ',' && commas_are_decimal) continue;
    const Merit merit =
        merit_of(sample_rows(text, {separator, comments}, options, rows_to_try), separator);
    if (merit > best_merit) std::tie(best, best_merit) = std::pair(separator, merit);
  }
  return best;
}

/// Whether the rows themselves start with #, as colours and tags do.
bool rows_start_with_hash(std::string_view text) {
  std::size_t tagged = 0;
  std::size_t others = 0;
  Record record;
  for (RecordScanner scanner(text, {}); !scanner.done() && others < 2;) {
    scanner.read(record);
    if (record.kind == Record::Kind::row) {
      if (tagged > 0) return false;
      ++others;
    }
    tagged +=
        record.kind == Record::Kind::comment && record.text.size() > 1 && record.text[1] != ' ';
  }
  return tagged > 1 && others < 2;
}

}  // namespace

std::size_t SampleRow::count(CellKind wanted) const {
  return std::count(kinds.begin(), kinds.end(), wanted);
}

std::size_t SampleRow::nonempty() const {
  return std::count_if(fields.begin(), fields.end(),
                       [](const Field& field) { return !field.text.empty(); });
}

std::vector<SampleRow> sample_rows(std::string_view text, Dialect dialect,
                                   const TableOptions& options, std::size_t most) {
  constexpr std::size_t most_cells_a_row = 100;

  std::vector<SampleRow> rows;
  std::size_t cells = 0;
  SampleRow row;
  for (RecordScanner scanner(text, dialect); !scanner.done() && rows.size() < most;) {
    scanner.read(row);
    if (row.kind != Record::Kind::row) continue;
    rows.push_back(row);
    for (const Field& field : row.fields) {
      // Our own headers write a name that looks like a number as '2019.
      const bool guarded = rows.size() == 1 && field.text.starts_with('\'');
      rows.back().kinds.push_back(guarded ? CellKind::word
                                          : kind_of(field.text, options.missing_values));
    }
    cells += row.fields.size();
    if (rows.size() >= least_sample_rows && cells > most * most_cells_a_row) break;
  }
  return rows;
}

std::size_t usual_fields(std::span<const SampleRow> rows) {
  // In a tie, the row with more numbers is less likely to be a title.
  std::map<std::size_t, std::tuple<std::size_t, std::size_t, std::size_t>> votes;
  for (const SampleRow& row : rows) {
    auto& [with_numbers, all, numbers] = votes[row.fields.size()];
    with_numbers += row.numbers() > 0;
    ++all;
    numbers += row.numbers();
  }
  const auto winner = std::max_element(votes.begin(), votes.end(),
                                       [](auto& a, auto& b) { return a.second < b.second; });
  return winner == votes.end() ? 0 : winner->first;
}

Dialect find_dialect(std::string_view text, const TableOptions& options) {
  const bool comments = !rows_start_with_hash(text);
  return {options.separator ? *options.separator : find_separator(text, comments, options),
          comments};
}

}  // namespace kmeans
