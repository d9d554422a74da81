// Telling a table's title, its header and its first row apart.
#pragma once

#include <cstddef>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "io/input_file.hpp"
#include "io/table_sample.hpp"

namespace kmeans {

struct TableHeader {
  std::size_t width = 0;
  /// As written: one a column, or none.
  std::vector<std::string> names;
  /// The sample's rows above the header, and above the first row of data.
  std::size_t title_rows = 0;
  std::size_t first_row = 0;
  /// The header is numbers, so the user should hear that it was not clustered.
  bool numeric = false;
};

/// `rows`, of which there are some, are the sample of `text`. Fails `file` if there is no telling.
TableHeader find_header(const InputFile& file, std::string_view text,
                        std::span<const SampleRow> rows, Dialect dialect,
                        const TableOptions& options);

}  // namespace kmeans
