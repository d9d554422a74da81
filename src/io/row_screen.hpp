// What stands between a file's values and the engine: missing values, limits and weights.
#pragma once

#include <cstddef>
#include <functional>
#include <string>
#include <vector>

#include "core/rows.hpp"
#include "io/input_options.hpp"
#include "kmeans/matrix.hpp"

namespace kmeans {

class RowScreen {
 public:
  /// Returns "file: line 7, column 2" for a row and column of the rows being screened, or without
  /// the column for `no_column`.
  using Locate = std::function<std::string(std::size_t row, std::size_t column)>;
  static constexpr std::size_t no_column = SIZE_MAX;

  /// Rows have `dimensions` values and then, if `weighted`, a weight.
  RowScreen(const InputOptions& options, std::size_t dimensions, bool weighted);

  /// Whether rows of uint8 need a wider type, to hold NaN.
  bool makes_gaps() const { return missing_ == Missing::mean && !markers_.empty(); }

  /// Screens `rows` from `first` on, which a file held as `stored`. Removes the rows to drop, and
  /// returns their numbers counted from `first`. Throws `Error` at the first bad value.
  std::vector<std::size_t> screen(Rows& rows, std::size_t first, Element stored,
                                  const Locate& locate);

  /// For each column, the dropped rows in which it had a gap.
  std::vector<std::int64_t> gaps;

 private:
  template <class T>
  bool keep_row(T* row, const std::vector<double>& markers, const Locate& locate, std::size_t i);

  Missing missing_;
  bool refuse_zero_rows_;
  std::size_t dimensions_;
  bool weighted_;
  std::vector<double> markers_;
};

/// What is wrong with a weight, or "".
std::string weight_problem(double weight);

}  // namespace kmeans
