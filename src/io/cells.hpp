// What the text of one cell means.
#pragma once

#include <algorithm>
#include <cstddef>
#include <optional>
#include <span>
#include <string>
#include <string_view>

namespace kmeans {

constexpr bool is_digit(char c) { return c >= '0' && c <= '9'; }

inline std::size_t leading_digits(std::string_view text) {
  return std::find_if_not(text.begin(), text.end(), is_digit) - text.begin();
}

/// Digits, perhaps after a minus sign.
bool is_integer(std::string_view text);

/// Without the blanks around it, no-break spaces included.
std::string_view trim(std::string_view text);

/// Of ASCII letters; other bytes pass through.
std::string lower_case(std::string_view text);

/// Text from a file must neither break a line nor command the terminal.
std::string printable(std::string_view text);

/// For a message: in quotes, on one line, and cut short if it is long.
std::string quote(std::string_view text);

/// For a message: the first few items, with commas between.
std::string short_list(std::span<const std::string> items);

/// The number that all of `text` spells with this decimal mark.
std::optional<double> parse_cell(std::string_view text, char decimal);

/// The same, where the other mark, a space or an apostrophe may group the thousands.
std::optional<double> parse_grouped_cell(std::string_view text, char decimal);

/// Whether `text` is like 1,234 or 1.234, where the mark could as well group the thousands.
bool is_ambiguous_number(std::string_view text);

/// Whether `text` is one of the usual markers or of `more`, in any letter case.
bool is_missing(std::string_view text, std::span<const std::string> more);

/// If `text` is a number with a unit, a currency sign, brackets or grouped thousands: what stands
/// around its digits.
std::optional<std::string> dressing_of(std::string_view text);

/// Whether `text` is a word with which a spreadsheet's last row sums up the others.
bool is_totals_label(std::string_view text);

enum class CellKind {
  /// Missing, or no more than punctuation.
  blank,
  /// With either decimal mark.
  number,
  dressed_number,
  word,
};

CellKind kind_of(std::string_view text, std::span<const std::string> missing_values);

}  // namespace kmeans
