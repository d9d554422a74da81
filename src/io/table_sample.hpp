// The first rows of a table, from which its form is learnt.
#pragma once

#include <cstddef>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "io/cells.hpp"
#include "io/input_options.hpp"
#include "io/records.hpp"

namespace kmeans {

/// However wide they are.
inline constexpr std::size_t least_sample_rows = 8;

struct SampleRow : Record {
  /// One a field.
  std::vector<CellKind> kinds;

  bool is_word(std::size_t column) const { return kinds[column] == CellKind::word; }
  /// Dressed or not.
  bool is_number(std::size_t column) const {
    return kinds[column] == CellKind::number || kinds[column] == CellKind::dressed_number;
  }
  std::size_t count(CellKind kind) const;
  std::size_t numbers() const { return count(CellKind::number) + count(CellKind::dressed_number); }
  std::size_t nonempty() const;
};

/// The first `most` rows of `text`, without comments and empty lines; fewer if they are very wide.
std::vector<SampleRow> sample_rows(std::string_view text, Dialect dialect,
                                   const TableOptions& options, std::size_t most);

/// The commonest number of fields among the rows with numbers, or else among all.
std::size_t usual_fields(std::span<const SampleRow> rows);

/// The dialect under which the start of `text` looks most like a table of numbers.
Dialect find_dialect(std::string_view text, const TableOptions& options);

}  // namespace kmeans
