#include "io/cells.hpp"

#include <fast_float/fast_float.h>

#include <initializer_list>

namespace kmeans {
namespace {

using Words = std::initializer_list<std::string_view>;

constexpr std::string_view no_break_space = "\xc2\xa0";
constexpr std::string_view narrow_space = "\xe2\x80\xaf";
constexpr std::string_view minus_sign = "\xe2\x88\x92";

constexpr char lower(char c) { return c >= 'A' && c <= 'Z' ? char(c - 'A' + 'a') : c; }

/// Bytes beyond ASCII count as letters.
constexpr bool is_letter(char c) {
  return (lower(c) >= 'a' && lower(c) <= 'z') || static_cast<unsigned char>(c) >= 0x80;
}

bool same_letters(std::string_view a, std::string_view b) {
  return std::equal(a.begin(), a.end(), b.begin(), b.end(),
                    [](char x, char y) { return lower(x) == lower(y); });
}

bool is_one_of(std::string_view text, Words words) {
  return std::any_of(words.begin(), words.end(),
                     [&](std::string_view word) { return same_letters(text, word); });
}

/// Removes and returns the first of `prefixes` that `text` starts with, if any.
std::string_view take_prefix(std::string_view& text, Words prefixes) {
  for (const std::string_view prefix : prefixes) {
    if (!text.starts_with(prefix)) continue;
    text.remove_prefix(prefix.size());
    return prefix;
  }
  return {};
}

std::string_view take_group_mark(std::string_view& text) {
  return take_prefix(text, {",", ".", " ", "'", "_", no_break_space, narrow_space, "’", "\xa0"});
}

std::optional<double> parse_exactly(std::string_view text, char decimal) {
  double value = 0;
  const auto [stop, problem] = fast_float::from_chars_advanced(
      text.data(), text.data() + text.size(), value,
      fast_float::parse_options(fast_float::chars_format::general, decimal));
  // Out of range, the value is zero or infinite, as it should be.
  if (problem == std::errc::invalid_argument || stop != text.data() + text.size()) return {};
  return value;
}

/// Removes digits with marks between them from the start of `text`. Returns whether they are
/// grouped as a number's are, and not as those of a date, an address or a telephone number.
bool take_digit_groups(std::string_view& text) {
  if (leading_digits(text) == 0) return false;
  text.remove_prefix(leading_digits(text));
  std::string_view last_mark;
  std::size_t last_digits = 0;
  for (std::string_view rest = text;; text = rest) {
    const std::string_view mark = take_group_mark(rest);
    const std::size_t digits = leading_digits(rest);
    if (mark.empty() || digits == 0) return true;
    // India groups by two above the thousands.
    const bool grouped = last_digits == 3 || (last_digits == 2 && last_mark == ",");
    if (!last_mark.empty() && !grouped) return false;
    if (mark == last_mark && digits != 3 && !(digits == 2 && mark == ",")) return false;
    last_mark = mark;
    last_digits = digits;
    rest.remove_prefix(digits);
  }
}

bool is_unit(std::string_view text) {
  constexpr std::size_t longest = 10;
  if (text.size() > longest || is_one_of(text, {"st", "nd", "rd", "th", "am", "pm"})) return false;
  if (text.size() > 1 && text.front() == 'm' && is_digit(text.back())) text.remove_suffix(1);
  if (text == "-" || text == "," || text == ";") return true;
  return std::all_of(text.begin(), text.end(), [](char c) {
    return is_letter(c) || std::string_view("%$/)*\"'.+").find(c) != std::string_view::npos;
  });
}

}  // namespace

bool is_integer(std::string_view text) {
  take_prefix(text, {"-"});
  return !text.empty() && leading_digits(text) == text.size();
}

std::string_view trim(std::string_view text) {
  // Files joined by `cat` have byte-order marks inside, and DOS ended its files with Ctrl-Z.
  const Words blanks = {" ", "\t", no_break_space, "\xef\xbb\xbf", "\xe2\x80\x8b", "\x1a"};
  const auto is_plain = [](char c) { return c > ' ' && c <= '~'; };
  if (text.empty() || (is_plain(text.front()) && is_plain(text.back()))) return text;
  for (std::size_t before = 0; before != text.size();) {
    before = text.size();
    take_prefix(text, blanks);
    for (const std::string_view blank : blanks) {
      if (text.ends_with(blank)) text.remove_suffix(blank.size());
    }
  }
  return text;
}

std::string lower_case(std::string_view text) {
  std::string result(text);
  std::transform(result.begin(), result.end(), result.begin(), lower);
  return result;
}

std::string printable(std::string_view text) {
  std::string shown(text);
  std::ranges::replace_if(shown, [](unsigned char c) { return c < ' ' || c == 0x7f; }, ' ');
  return shown;
}

std::string quote(std::string_view text) {
  std::size_t length = std::min<std::size_t>(text.size(), 60);
  while (length > 0 && length < text.size() && (text[length] & 0xc0) == 0x80) --length;
  return '\'' + printable(text.substr(0, length)) + (length < text.size() ? "...'" : "'");
}

std::string short_list(std::span<const std::string> items) {
  constexpr std::size_t most = 12;
  std::string list;
  for (const std::string& item : items.first(std::min(most, items.size()))) {
    list += (list.empty() ? "" : ", ") + item;
  }
  if (items.size() > most) list += " and " + std::to_string(items.size() - most) + " more";
  return list;
}

std::optional<double> parse_cell(std::string_view text, char decimal) {
  if (const auto value = parse_exactly(text, decimal)) return value;
  const std::string_view sign = take_prefix(text, {"+", "-", minus_sign});
  if (text.empty() || !(is_digit(text[0]) || text[0] == decimal || is_one_of(text, {"inf"}))) {
    return {};
  }
  std::string plain(text);
  // Fortran writes 1.5D+03; 1d3 is more likely a code.
  const std::size_t exponent = plain.find_first_of("dD");
  if (exponent != std::string::npos && plain.find(decimal) < exponent) plain[exponent] = 'e';
  const std::optional<double> value = parse_exactly(plain, decimal);
  return value && !sign.empty() && sign != "+" ? -*value : value;
}

std::optional<double> parse_grouped_cell(std::string_view text, char decimal) {
  std::string plain(take_prefix(text, {"+", "-", minus_sign}));
  if (leading_digits(text) > 3 || text.starts_with('0')) return {};
  for (std::size_t digits = leading_digits(text); digits > 0;) {
    plain += text.substr(0, digits);
    text.remove_prefix(digits);
    if (text.empty() || text[0] == decimal) {
      return digits == 3 ? parse_cell(plain.append(text), decimal) : std::nullopt;
    }
    take_group_mark(text);
    digits = leading_digits(text);
    if (digits != 2 && digits != 3) break;
  }
  return {};
}

bool is_ambiguous_number(std::string_view text) {
  take_prefix(text, {"+", "-", minus_sign});
  const std::size_t digits = leading_digits(text);
  return digits >= 1 && digits <= 3 && text[0] != '0' && text.size() == digits + 4 &&
         (text[digits] == ',' || text[digits] == '.') &&
         leading_digits(text.substr(digits + 1)) == 3;
}

bool is_missing(std::string_view text, std::span<const std::string> more) {
  return is_one_of(text, {"", "NA", "N/A", "NaN", "null", "?"}) ||
         std::any_of(more.begin(), more.end(),
                     [&](const std::string& marker) { return same_letters(text, trim(marker)); });
}

std::optional<std::string> dressing_of(std::string_view text) {
  std::string dressing;
  const bool currency_code =
      text.size() > 4 && is_one_of(text.substr(0, 3), {"USD", "EUR", "GBP", "CHF", "JPY", "INR"});
  if (currency_code) text.remove_prefix(3);
  while (true) {
    take_prefix(text, {"+", "-", minus_sign, "–", " ", no_break_space});
    const std::string_view sign =
        take_prefix(text, {"$", "US$", "R$", "€", "£", "¥", "₹", "\x80", "\xa3", "<",
                           ">", "≤",   "≥",  "~", "±", "(", "[", "=",    "\"",   "'"});
    if (sign.empty()) break;
    dressing += sign;
  }
  take_prefix(text, {"-", "."});
  if (!take_digit_groups(text)) return {};
  text = trim(text);
  if (text != "]" && !is_unit(text)) return {};
  return dressing.append(text);
}

bool is_totals_label(std::string_view text) {
  if (text.ends_with(':')) text.remove_suffix(1);
  return is_one_of(
      text, {"total", "totals", "grand total", "subtotal", "sum", "average", "avg", "mean", "summe",
             "gesamt", "totale", "totaal", "total result", "ergebnis", "gesamtergebnis",
             "gesamtsumme", "insgesamt", "mittelwert", "durchschnitt"});
}

CellKind kind_of(std::string_view text, std::span<const std::string> missing_values) {
  // A comma at the end is more likely a separator than a decimal mark.
  if (parse_cell(text, '.') || (parse_cell(text, ',') && !text.ends_with(','))) {
    return is_missing(text, {}) ? CellKind::blank : CellKind::number;
  }
  const bool spelled =
      std::any_of(text.begin(), text.end(), [](char c) { return is_letter(c) || is_digit(c); });
  if (!spelled || is_missing(text, missing_values)) return CellKind::blank;
  return dressing_of(text) ? CellKind::dressed_number : CellKind::word;
}

}  // namespace kmeans
