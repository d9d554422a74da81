#pragma once

#include <cstddef>
#include <map>
#include <string>
#include <vector>

#include "io/amounts.hpp"
#include "io/input_file.hpp"
#include "io/records.hpp"
#include "io/row_source.hpp"
#include "io/text_stream.hpp"

namespace kmeans {

inline constexpr std::string_view utf8_mark = "\xef\xbb\xbf";

/// All that the first lines of a table tell about it.
struct TableForm {
  /// Of width 0 if the file has no rows.
  Layout layout;
  Dialect dialect;
  char decimal = '.';
  /// The first lines showed no decimal mark, so a clear decimal comma further down will do.
  bool either_decimal = false;
  /// The columns of money or percentages.
  std::map<std::size_t, AmountStyle> amounts;
  bool byte_order_mark = false;
  /// The header as written; empty if there is none.
  std::vector<std::string> header;
  /// The lines above the first row.
  std::size_t head_lines = 0;
  /// For estimates.
  double bytes_per_row = 1;
  /// Words such as "total" are common in the rows, so they do not mark a row of totals.
  bool totals_are_data = false;
};

/// Leaves `stream` at the first row. Fails `file` if the form is ambiguous.
TableForm read_form(const InputFile& file, TextStream& stream, const TableOptions& options);

bool has_totals_label(const Record& record);

}  // namespace kmeans
