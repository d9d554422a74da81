#include "io/table_columns.hpp"

#include <algorithm>
#include <initializer_list>
#include <set>
#include <unordered_map>

namespace kmeans {
namespace {

using SampleRows = std::span<const SampleRow>;

/// The words of a name in lower case: "PassengerId" and "passenger_id" give the same.
std::vector<std::string> words_of(std::string_view name) {
  const auto is_lower = [](char c) { return c >= 'a' && c <= 'z'; };
  const auto is_upper = [](char c) { return c >= 'A' && c <= 'Z'; };
  std::vector<std::string> words;
  char last = ' ';
  for (const char c : name) {
    const bool in_word = is_lower(last) || is_upper(last);
    if (is_lower(c) || is_upper(c)) {
      if (!in_word || (is_upper(c) && is_lower(last))) words.emplace_back();
      words.back() += lower_case({&c, 1});
    }
    last = c;
  }
  return words;
}

bool is_among(std::string_view word, std::initializer_list<std::string_view> words) {
  return std::find(words.begin(), words.end(), word) != words.end();
}

/// Some names also fit a measurement ("body mass index", "acid"), so they need `counting` values.
bool named_like_an_id(std::string_view name, bool counting) {
  const std::vector<std::string> words = words_of(name);
  if (words.empty()) return name == "#";
  const std::string& last = words.back();
  if (words.front() == "id" || is_among(last, {"id", "identifier", "key", "rowid"})) return true;
  if (words.size() == 1 && is_among(last, {"index", "idx", "userid", "customerid"})) return true;
  // German joins its words, as in "Kundennr."; but "PSNR" is a measurement.
  if (last.size() > 6 && (last.ends_with("nr") || last.ends_with("nummer"))) return true;
  if (words.size() > 1 && is_among(last, {"no", "nr", "num", "number", "nummer"}) &&
      is_among(words.end()[-2], {"customer", "client", "account", "order", "invoice", "member",
                                 "employee", "serial", "kunden", "artikel"})) {
    return true;
  }
  return counting &&
         (last.ends_with("id") || is_among(last, {"index", "idx", "row", "rownames", "no", "nr",
                                                  "num", "number", "obs", "record", "serial"}));
}

/// Postal codes and telephone numbers measure nothing, though they may repeat.
bool named_like_a_code(std::string_view name) {
  std::vector<std::string> words = words_of(name);
  if (words.size() > 1 && is_among(words.back(), {"code", "number", "no"})) words.pop_back();
  return !words.empty() &&
         is_among(words.back(), {"zip", "zipcode", "postcode", "postal", "postalcode", "plz",
                                 "postleitzahl", "phone", "telephone", "telefon"});
}

/// pandas writes the integers of a column with gaps as 1.0, 2.0 and so on.
bool is_whole(std::string_view text) {
  const std::size_t mark = std::min(text.size(), text.find_first_of(".,"));
  return is_integer(text.substr(0, mark)) &&
         text.find_first_not_of('0', mark + 1) == std::string_view::npos;
}

/// A spreadsheet strips the zeros from 00501.
bool is_code(std::string_view text) { return is_whole(text) && leading_digits(text) >= 3; }

bool named_like_a_date(std::string_view name) {
  const std::vector<std::string> words = words_of(name);
  return std::any_of(words.begin(), words.end(), [](const std::string& word) {
    return is_among(word, {"date", "datetime", "timestamp", "datum"});
  });
}

/// A spreadsheet's days since 1900, or seconds since 1970: five digits or more.
bool is_serial_date(std::string_view text) { return leading_digits(text) >= 5; }

/// Such as 20240131.
bool is_compact_date(std::string_view text) {
  if (text.size() != 8 || leading_digits(text) != 8) return false;
  const auto within = [&](std::size_t at, std::string_view least, std::string_view most) {
    return text.substr(at, 2) >= least && text.substr(at, 2) <= most;
  };
  return within(0, "19", "20") && within(4, "01", "12") && within(6, "01", "31");
}

/// The cells of one column, by kind.
struct Census {
  std::vector<std::string_view> numbers;
  std::vector<std::string_view> words;

  Census(SampleRows rows, std::size_t column) {
    std::vector<std::string_view> dressed;
    std::set<std::string> dressings;
    for (const SampleRow& row : rows) {
      const std::string_view text = row.fields[column].text;
      if (row.kinds[column] == CellKind::number) numbers.push_back(text);
      if (row.kinds[column] == CellKind::word) words.push_back(text);
      if (row.kinds[column] == CellKind::dressed_number) {
        dressed.push_back(text);
        dressings.insert(*dressing_of(text));
      }
    }
    // Amounts share a few units; codes such as 12A and 7F do not.
    constexpr std::size_t most_units = 4;
    auto& kin = dressings.size() <= most_units ? numbers : words;
    kin.insert(kin.end(), dressed.begin(), dressed.end());
  }

  static std::size_t distinct(std::vector<std::string_view> cells) {
    std::sort(cells.begin(), cells.end());
    return std::unique(cells.begin(), cells.end()) - cells.begin();
  }

  /// Many cells with the same few words, such as "unknown", are gaps in a column of numbers.
  bool is_numeric() const {
    return numbers.size() >= words.size() || distinct(numbers) >= distinct(words);
  }

  bool all_numbers(bool (*test)(std::string_view)) const {
    return words.empty() && std::all_of(numbers.begin(), numbers.end(), test);
  }
};

}  // namespace

std::vector<std::string> usable_names(std::vector<std::string> names) {
  std::unordered_map<std::string, std::size_t> uses;
  for (std::size_t c = 0; c < names.size(); ++c) {
    std::string& name = names[c];
    // The apostrophe with which we, like spreadsheets, keep a name from being read as a formula.
    if (name.size() > 1 && name[0] == '\'' &&
        std::string_view("=+-@'.0123456789").find(name[1]) != std::string_view::npos) {
      name.erase(0, 1);
    }
    std::replace_if(name.begin(), name.end(), is_line_end, ' ');
    if (name.empty()) name = Layout().name(c);
    for (std::size_t use = ++uses[name]; use > 1; use = ++uses[name]) {
      name += '_' + std::to_string(use);
    }
  }
  return names;
}

bool counts_rows(SampleRows rows, std::size_t column) {
  std::optional<double> last;
  for (const SampleRow& row : rows) {
    const std::string_view text = row.fields[column].text;
    if (!is_whole(text)) return false;
    const std::optional<double> value = parse_cell(text.substr(0, text.find(',')), '.');
    if (last && value != *last + 1) return false;
    last = value;
  }
  return rows.size() > 1;
}

Content content_of(SampleRows rows, std::size_t column, const std::string* name) {
  const Census census(rows, column);
  if (census.numbers.empty() && census.words.empty()) return Content::nothing;
  if (name != nullptr && ((column == 0 && name->empty()) || name->starts_with("Unnamed: 0"))) {
    return Content::index;
  }
  if (!census.is_numeric()) return Content::text;
  if (name != nullptr && named_like_a_date(*name) && census.all_numbers(is_serial_date)) {
    return Content::dates;
  }
  if (census.all_numbers(is_compact_date) && Census::distinct(census.numbers) >= 5) {
    return Content::dates;
  }
  if (name != nullptr && named_like_a_code(*name) && census.all_numbers(is_code)) {
    return Content::identifiers;
  }
  const bool distinct_integers = name != nullptr && census.all_numbers(is_whole) &&
                                 Census::distinct(census.numbers) == census.numbers.size();
  if (distinct_integers && named_like_an_id(*name, counts_rows(rows, column))) {
    return Content::identifiers;
  }
  return Content::numbers;
}

}  // namespace kmeans
