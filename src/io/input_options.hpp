#pragma once

#include <optional>
#include <string>
#include <vector>

namespace kmeans {

/// What a user may settle about a table. What is unset is found from the file.
struct TableOptions {
  /// A space stands for any run of blanks.
  std::optional<char> separator;
  /// The decimal mark. Once it is given, the other mark may group thousands.
  std::optional<char> decimal;
  std::optional<bool> header;
  /// Cells that mean a missing value, beyond the usual ones.
  std::vector<std::string> missing_values;
};

/// The columns that a model was fitted on.
struct ColumnChoice {
  std::vector<std::string> names;
  /// All columns of that input, used or not: a file without names must have as many.
  std::size_t input_width = 0;
};

enum class Missing { error, drop, mean };

/// Which values of which files make up a data set.
struct InputOptions {
  /// Files and folders; "-" is standard input.
  std::vector<std::string> paths;
  /// Lists of names, numbers and ranges, as typed.
  std::vector<std::string> columns;
  std::vector<std::string> exclude;
  /// If it has names, these columns are read, in this order.
  ColumnChoice model_columns;
  /// Under `mean`, a missing value is read as NaN.
  Missing missing = Missing::error;
  /// A column's name or a file.
  std::string weights;
  /// The path inside an HDF5 file.
  std::string dataset;
  TableOptions table;
  /// Under the cosine metric a row of zeros has no direction.
  bool refuse_zero_rows = false;
};

}  // namespace kmeans
