// One file of any format, as rows and columns.
#pragma once

#include <cstddef>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "core/rows.hpp"
#include "io/input_options.hpp"

namespace kmeans {

/// What a column holds, going by the first rows. Only `numbers` are clustered unless asked for.
enum class Content { numbers, index, identifiers, dates, text, nothing };

struct Layout {
  /// 0 for a file with nothing in it.
  std::size_t width = 0;
  /// One a column and all different, or none.
  std::vector<std::string> names;
  /// One a column for a table; none if the format holds only numbers.
  std::vector<Content> contents;
  /// A column of `numbers` that counts the rows, though its name does not say so.
  std::optional<std::size_t> counter;
  /// The narrowest type that holds the values.
  Element element = Element::float64;
  /// Unset if it takes reading them all to tell.
  std::optional<std::size_t> rows;
  /// What the user should know about how the file was understood. Reading may add more.
  std::vector<std::string> notes;

  bool is_table() const { return !contents.empty(); }
  Content content(std::size_t column) const {
    return is_table() ? contents[column] : Content::numbers;
  }
  /// Such as "column 3 (mass)".
  std::string describe(std::size_t column) const {
    return "column " + std::to_string(column + 1) +
           (names.empty() ? "" : " (" + names[column] + ")");
  }
  /// "x1", "x2" and so on, if the columns have no names.
  std::string name(std::size_t column) const {
    return names.empty() ? 'x' + std::to_string(column + 1) : names[column];
  }
};

/// Rows and columns count from 0. Bad input throws an `Error` that names the file and the place.
class RowSource {
 public:
  virtual ~RowSource() = default;

  const Layout& layout() const { return layout_; }

  /// Sets the columns to read, in this order, before the first `read`. The `unused` ones were left
  /// out because they seem to hold nothing, so a number in one of them is an error.
  virtual void select(std::vector<std::size_t> columns, std::vector<std::size_t> unused) = 0;

  /// Appends some of the rows from `first` on, at most `limit`, and returns how many: 0 only at the
  /// end. A missing value is NaN. `first` never goes back, and `rows.element` is wide enough.
  virtual std::size_t read(std::size_t first, std::size_t limit, Rows& rows) = 0;

  /// Such as "line 7", for a row of the last `read`.
  virtual std::string place(std::size_t row) const { return "row " + std::to_string(row + 1); }

  /// For reserving memory.
  virtual std::size_t estimated_rows() const { return layout_.rows.value_or(0); }

 protected:
  Layout layout_;
};

/// Opens a file with the reader that its first bytes or its name call for.
std::unique_ptr<RowSource> open_rows(const std::string& path, const InputOptions& options);

}  // namespace kmeans
