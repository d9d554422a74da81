#include "io/table_form.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "io/shell_word.hpp"
#include "io/table_columns.hpp"
#include "io/table_header.hpp"
#include "io/table_sample.hpp"
#include "kmeans/options.hpp"

namespace kmeans {
namespace {

using SampleRows = std::span<const SampleRow>;

constexpr std::size_t sample_size = 1000;

/// Removes Excel's `sep=;` from the start of `text`, but for its line end.
std::optional<char> take_separator_line(std::string_view& text) {
  const std::string_view line = text.substr(0, text.find_first_of("\r\n"));
  const std::string_view setting = line.substr(line.starts_with('"') ? 1 : 0);
  if (setting.size() < 5 || lower_case(setting.substr(0, 4)) != "sep=") return {};
  if (setting[4] == '"' || is_digit(setting[4])) return {};
  text.remove_prefix(line.size());
  return setting[4];
}

void refuse_unless_empty(const InputFile& file, const TextStream& stream, std::string_view head,
                         Dialect dialect) {
  Record record;
  for (RecordScanner scanner(head, dialect); !scanner.done();) {
    scanner.read(record);
    if (record.kind != Record::Kind::open_quote) continue;
    file.fail(fmt::format("line {}{}", record.line + 1, open_quote_problem));
  }
  if (stream.ended()) return;
  file.fail(fmt::format("has no whole row in its first {} MiB, which is the limit for a line",
                        max_line_bytes >> 20));
}

/// In "0 1:0.5 7:2", only the label would pass for a column of numbers.
void refuse_libsvm(const InputFile& file, const SampleRow& row) {
  bool unlike_times = false;
  for (const Field& field : std::span(row.fields).subspan(1)) {
    const std::string_view rest = field.text.substr(leading_digits(field.text));
    if (!rest.starts_with(':') || !parse_cell(rest.substr(1), '.')) return;
    unlike_times |= rest.size() != 3;
  }
  if (!unlike_times || !row.is_number(0)) return;
  file.fail(fmt::format(
      "is in LIBSVM's format, which cannot be read directly; convert it with: python -c "
      "\"import sys, numpy, sklearn.datasets as d; numpy.save('data.npy', "
      "d.load_svmlight_file(sys.argv[1])[0].toarray())\" {}",
      shell_word(file.name())));
}

/// How the numbers of the sample use points and commas.
struct MarkUse {
  std::size_t sure_points = 0;
  std::size_t sure_commas = 0;
  /// A cell such as 1,234, and whether its column also has integers such as 950.
  const SampleRow* doubt_row = nullptr;
  std::size_t doubt_column = 0;
  bool beside_integers = false;

  MarkUse(SampleRows rows, const Layout& layout) {
    for (std::size_t c = 0; c < layout.width; ++c) {
      if (layout.contents[c] != Content::numbers) continue;
      const SampleRow* doubt = nullptr;
      bool integers = false;
      for (const SampleRow& row : rows) {
        const std::string_view text = row.fields[c].text;
        if (row.kinds[c] != CellKind::number) continue;
        if (is_ambiguous_number(text)) {
          doubt = doubt == nullptr ? &row : doubt;
        } else {
          sure_points += text.find('.') != std::string_view::npos;
          sure_commas += text.find(',') != std::string_view::npos;
          integers |= is_integer(text) && text != "0";
        }
      }
      if (doubt != nullptr && !beside_integers) {
        doubt_row = doubt;
        doubt_column = c;
        beside_integers = integers;
      }
    }
  }
};

void find_decimal(const InputFile& file, SampleRows rows, TableForm& form) {
  const MarkUse use(rows, form.layout);
  if (use.sure_points + use.sure_commas > 0) {
    form.decimal = use.sure_commas > use.sure_points ? ',' : '.';
    return;
  }
  form.either_decimal = form.dialect.separator != ',';
  // Only where semicolons separate the fields is either mark as likely to be the decimal one.
  if (use.doubt_row == nullptr || form.dialect.separator != ';') return;
  const std::string_view cell = use.doubt_row->fields[use.doubt_column].text;
  if (use.beside_integers) {
    file.fail(
        fmt::format("line {}, column {}: {} may have a decimal mark or a thousands "
                    "separator; name the decimal mark with --decimal point or --decimal comma",
                    use.doubt_row->line + 1, use.doubt_column + 1, quote(cell)));
  }
  form.either_decimal = false;
  form.decimal = cell[cell.size() - 4];
  form.layout.notes.push_back(fmt::format(
      "{}: numbers such as {} are read as having three decimals; if that mark separates thousands, "
      "add --decimal {}",
      file.name(), quote(cell), form.decimal == ',' ? "point" : "comma"));
}

std::optional<AmountStyle> amount_style(SampleRows rows, std::size_t column) {
  const auto first = std::find_if(rows.begin(), rows.end(), [&](const SampleRow& row) {
    return row.kinds[column] == CellKind::dressed_number &&
           !Amount(row.fields[column].text).symbol.empty();
  });
  if (first == rows.end()) return {};
  AmountStyle style = {Amount(first->fields[column].text).symbol, {}};
  for (const SampleRow& row : rows) {
    const Amount amount(row.fields[column].text);
    const bool point = amount.value('.').has_value();
    if (point == amount.value(',').has_value()) continue;
    style.decimal = point ? '.' : ',';
    break;
  }
  return style;
}

void find_amounts(const InputFile& file, SampleRows rows, const TableOptions& options,
                  TableForm& form) {
  std::vector<std::string> percentages;
  for (std::size_t c = 0; c < form.layout.width; ++c) {
    std::optional<AmountStyle> style = amount_style(rows, c);
    if (!style) continue;
    if (options.decimal) style->decimal = options.decimal;
    if (style->symbol == "%" && form.layout.contents[c] == Content::numbers) {
      percentages.push_back(form.layout.name(c));
    }
    form.amounts.emplace(c, *style);
  }
  if (percentages.empty()) return;
  form.layout.notes.push_back(
      fmt::format("{}: the percentages in {} are read as shares: 45% is 0.45", file.name(),
                  short_list(percentages)));
}

/// Whether each comma stands between the digits of a number that has blanks around it.
bool commas_may_be_decimal(const SampleRow& row) {
  const std::string_view text = row.text;
  for (std::size_t at = text.find(','); at != std::string_view::npos; at = text.find(',', at + 1)) {
    const std::size_t begin = text.find_last_of(" \t", at) + 1;
    const std::string_view word = text.substr(begin, text.find_first_of(" \t", at) - begin);
    if (at == begin || word.ends_with(',')) return false;
    if (!Amount(word).value(',')) return false;
  }
  return true;
}

bool is_one_amount(const SampleRow& row) {
  const Amount amount(trim(row.text));
  return !amount.symbol.empty() && (amount.value('.') || amount.value(','));
}

/// Without a header, nothing tells whether the commas of "3,5" or "oak 3,5" separate fields.
void check_commas(const InputFile& file, SampleRows rows, Layout& layout) {
  if (rows.empty() || layout.width < 2) return;
  if (std::all_of(rows.begin(), rows.end(), is_one_amount)) {
    file.fail(
        fmt::format("line {}: {} may be one amount or several fields; add --separator tab for one "
                    "column, or else --separator comma",
                    rows[0].line + 1, quote(rows[0].text)));
  }
  if (!std::all_of(rows.begin(), rows.end(), commas_may_be_decimal)) return;
  bool padded = false;
  bool uneven = false;
  for (const SampleRow& row : rows) {
    if (trim(row.text).find_first_of(" \t") != std::string_view::npos) {
      file.fail(fmt::format(
          "line {}: {} may have a decimal comma, or be split at the comma; say which with "
          "--separator space --decimal comma, or with --separator comma",
          row.line + 1, quote(row.text)));
    }
    const std::string_view decimals = row.fields[1].text;
    padded |= decimals.size() > 1 && decimals.ends_with('0');
    uneven |= decimals.size() != rows[0].fields[1].text.size();
  }
  // Decimals are padded with zeros only to give all the same length.
  if (padded && uneven) return;
  layout.notes.push_back(fmt::format(
      "{}: lines such as {} are read as two columns; if each is one number, add --decimal comma",
      file.name(), quote(rows[0].text)));
}

void note_head(const InputFile& file, SampleRows rows, const TableHeader& header, Layout& layout) {
  if (header.title_rows > 0) {
    const std::size_t first = rows[0].line + 1;
    const std::size_t last = rows[header.title_rows - 1].line + 1;
    layout.notes.push_back(fmt::format("{}: {} passed over as a title: {}", file.name(),
                                       first == last
                                           ? fmt::format("line {} is", first)
                                           : fmt::format("lines {} to {} are", first, last),
                                       quote(rows[0].text)));
  }
  if (header.numeric) {
    layout.notes.push_back(
        fmt::format("{}: line {} is taken as the columns' names; if it is a row, add --header no",
                    file.name(), rows[header.title_rows].line + 1));
  }
}

void check_totals(const InputFile& file, SampleRows rows, TableForm& form) {
  const std::size_t labelled = std::count_if(rows.begin(), rows.end(), has_totals_label);
  form.totals_are_data = labelled > 2 && 5 * labelled >= rows.size();
  if (labelled == 0 || form.totals_are_data) return;
  // In the last row, they are an error.
  const auto first = std::find_if(rows.begin(), rows.end(), has_totals_label);
  form.layout.notes.push_back(fmt::format(
      "{}: line {} looks like a row of totals, but is clustered; if it is one, delete it",
      file.name(), first->line + 1));
}

}  // namespace

bool has_totals_label(const Record& record) {
  return std::any_of(record.fields.begin(), record.fields.end(),
                     [](const Field& field) { return is_totals_label(field.text); });
}

TableForm read_form(const InputFile& file, TextStream& stream, const TableOptions& given) {
  TableOptions options = given;
  TableForm form;
  std::string_view head;
  std::string_view text;
  std::vector<SampleRow> rows;
  do {
    head = stream.head();
    form.byte_order_mark = head.starts_with(utf8_mark);
    text = head.substr(form.byte_order_mark ? utf8_mark.size() : 0);
    const std::optional<char> stated = take_separator_line(text);
    if (!options.separator) options.separator = stated;
    form.dialect = find_dialect(text, options);
    rows = sample_rows(text, form.dialect, options, sample_size);
  } while (rows.size() < least_sample_rows && stream.head_can_grow());
  if (rows.empty()) {
    refuse_unless_empty(file, stream, text, form.dialect);
    return form;
  }
  refuse_libsvm(file, rows[0]);
  const TableHeader header = find_header(file, text, rows, form.dialect, options);
  if (header.width > max_dimensions) {
    file.fail(fmt::format("has more than the limit of {} columns; is the table transposed?",
                          max_dimensions));
  }
  Layout& layout = form.layout;
  note_head(file, rows, header, layout);
  form.header = header.names;
  layout.width = header.width;
  layout.names = usable_names(header.names);

  // Lines between the header and the sample's first row are the reader's to judge.
  RecordScanner scanner(text, form.dialect);
  const bool has_row_above = header.first_row > 0;
  while (has_row_above && scanner.at <= rows[header.first_row - 1].text.data()) scanner.skip();
  form.head_lines = scanner.line;

  rows.erase(rows.begin(), rows.begin() + static_cast<std::ptrdiff_t>(header.first_row));
  std::erase_if(rows, [&](const SampleRow& row) { return !row.fits(layout.width); });
  for (std::size_t c = 0; c < layout.width; ++c) {
    layout.contents.push_back(content_of(rows, c, form.header.empty() ? nullptr : &form.header[c]));
  }
  if (rows.size() >= 10 && layout.width > 1 && layout.contents[0] == Content::numbers &&
      counts_rows(rows, 0)) {
    layout.counter = 0;
  }
  if (options.decimal) {
    form.decimal = *options.decimal;
  } else {
    find_decimal(file, rows, form);
  }
  if (form.header.empty() && form.dialect.separator == ',' && !options.separator &&
      options.decimal != '.') {
    check_commas(file, rows, layout);
  }
  find_amounts(file, rows, options, form);
  check_totals(file, rows, form);
  if (!rows.empty()) {
    form.bytes_per_row =
        double(rows.back().text.data() + rows.back().text.size() + 1 - scanner.at) /
        double(rows.size());
  }
  stream.discard(scanner.at - head.data());
  return form;
}

}  // namespace kmeans
