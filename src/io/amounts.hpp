// Cells that a spreadsheet shows as money or as a percentage.
#pragma once

#include <optional>
#include <string>
#include <string_view>

namespace kmeans {

struct Amount {
  /// A currency or "%"; empty if the cell has neither.
  std::string symbol;
  /// The rest, with the brackets of an accountant's negative turned into a sign.
  std::string number;

  explicit Amount(std::string_view cell);

  /// With this decimal mark, and perhaps grouped thousands. 45% is 0.45, as in a spreadsheet.
  std::optional<double> value(char decimal) const;
};

/// How the amounts of one column are written.
struct AmountStyle {
  std::string symbol;
  /// Unset if no cell showed which it is.
  std::optional<char> decimal;

  /// Nothing, if the cell has another symbol or could be read in two ways.
  std::optional<double> read(std::string_view cell) const;
};

}  // namespace kmeans
