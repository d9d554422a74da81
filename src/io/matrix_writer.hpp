// Numbers as CSV or NPY files.
#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "io/output_file.hpp"

namespace kmeans {

enum class Format { csv, npy };

/// `stem` with the format's extension.
std::string file_name(std::string_view stem, Format format);

/// "x1", "x2" and so on.
std::vector<std::string> numbered_columns(std::size_t count);

/// A column's name as a CSV cell. One that a spreadsheet might take for a formula, a number or a
/// date gets a leading apostrophe, which our readers remove.
std::string csv_cell(std::string_view name);

/// Writes rows of `double` or `std::int32_t` in pieces. CSV has a header and round-trip digits.
template <class T>
class MatrixWriter {
 public:
  /// In NPY a `flat` single column has one axis. If `rows` proves wrong, `finish` corrects it.
  MatrixWriter(OutputFile& file, Format format, const std::vector<std::string>& columns,
               std::size_t rows, bool flat = false);

  /// Appends whole rows.
  void write(std::span<const T> values);
  void finish();

 private:
  std::string npy_header(std::size_t rows) const;

  OutputFile& file_;
  Format format_;
  std::size_t width_;
  bool flat_;
  std::size_t promised_rows_;
  std::size_t written_rows_ = 0;
};

extern template class MatrixWriter<double>;
extern template class MatrixWriter<std::int32_t>;

void write_matrix(OutputFile& file, Format format, const std::vector<std::string>& columns,
                  std::span<const double> values);

}  // namespace kmeans
