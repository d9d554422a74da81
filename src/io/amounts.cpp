#include "io/amounts.hpp"

#include "io/cells.hpp"

namespace kmeans {
namespace {

/// The single bytes are the euro and the pound of Windows-1252. They also end characters of UTF-8,
/// so they come last.
constexpr std::string_view symbols[] = {"%",   "US$", "R$",  "$",   "€",   "£",   "¥",    "₹",
                                        "USD", "EUR", "GBP", "CHF", "JPY", "INR", "\x80", "\xa3"};

/// Also of the no-break space of Windows-1252.
std::string_view trim_more(std::string_view text) {
  text = trim(text);
  if (text.starts_with('\xa0')) text.remove_prefix(1);
  if (text.ends_with('\xa0')) text.remove_suffix(1);
  return text;
}

bool take_brackets(std::string_view& text) {
  if (!text.starts_with('(') || !text.ends_with(')')) return false;
  text = trim(text.substr(1, text.size() - 2));
  return true;
}

}  // namespace

Amount::Amount(std::string_view cell) : number(cell) {
  bool negative = take_brackets(cell);
  if (!negative && cell.starts_with('-')) {
    negative = true;
    cell.remove_prefix(1);
  }
  for (const std::string_view candidate : symbols) {
    const bool before = cell.starts_with(candidate) && candidate != "%";
    if (!before && !cell.ends_with(candidate)) continue;
    symbol = candidate;
    cell = trim_more(cell.substr(before ? symbol.size() : 0, cell.size() - symbol.size()));
    negative = negative || take_brackets(cell);
    number.assign(negative ? 1 : 0, '-').append(cell);
    // The accounting format shows zero as a dash.
    if (number == "-" && symbol != "%") number.front() = '0';
    return;
  }
}

std::optional<double> Amount::value(char decimal) const {
  // Dividing by 100 would round twice.
  const std::string text = symbol == "%" ? number + "e-2" : number;
  if (const auto plain = parse_cell(text, decimal)) return plain;
  const std::optional<double> grouped = parse_grouped_cell(text, decimal);
  if (grouped || symbol != "%") return grouped;
  // The exponent can follow grouped digits only after a decimal mark.
  return parse_grouped_cell(number + decimal + "0e-2", decimal);
}

std::optional<double> AmountStyle::read(std::string_view cell) const {
  const Amount amount(cell);
  // Among percentages, a bare 45 could be 45% or 4500%.
  const bool bare = amount.symbol.empty() && (symbol != "%" || cell == "0");
  if (amount.symbol != symbol && !bare) return {};
  if (decimal) return amount.value(*decimal);
  const std::optional<double> with_point = amount.value('.');
  const std::optional<double> with_comma = amount.value(',');
  if (with_point && with_comma && with_point != with_comma) return {};
  return with_point ? with_point : with_comma;
}

}  // namespace kmeans
