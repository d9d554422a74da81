#include "io/matrix_writer.hpp"

#include <fmt/compile.h>
#include <fmt/format.h>

#include <algorithm>
#include <bit>
#include <type_traits>

#include "core/buffer.hpp"
#include "core/threads.hpp"

namespace kmeans {
namespace {

/// Threads format a few pieces each, which are then written in order.
template <class T>
void write_csv_rows(OutputFile& file, std::span<const T> values, std::size_t width) {
  constexpr std::size_t piece_values = std::size_t{1} << 14;
  constexpr std::size_t longest_cell = std::is_integral_v<T> ? 12 : 25;
  std::vector<Buffer<char>> texts(4 * thread_count());
  std::vector<std::size_t> lengths(texts.size());
  const std::size_t round_values = texts.size() * piece_values;
  for (std::size_t first = 0; first < values.size(); first += round_values) {
    const std::size_t count = std::min(round_values, values.size() - first);
    parallel_ranges(count, piece_values, [&](Range range, std::size_t) {
      const std::size_t piece = range.begin / piece_values;
      texts[piece].resize(range.size() * longest_cell);
      char* end = texts[piece].data();
      std::size_t column = (first + range.begin) % width;
      for (const T value : values.subspan(first + range.begin, range.size())) {
        end = fmt::format_to(end, FMT_COMPILE("{}"), value);
        if (++column == width) column = 0;
        *end++ = column == 0 ? '\n' : ',';
      }
      lengths[piece] = end - texts[piece].data();
    });
    for (std::size_t piece = 0; piece < divide_up(count, piece_values); ++piece) {
      file.write(std::string_view(texts[piece].data(), lengths[piece]));
    }
  }
}

}  // namespace

std::string file_name(std::string_view stem, Format format) {
  return std::string(stem) + (format == Format::csv ? ".csv" : ".npy");
}

std::vector<std::string> numbered_columns(std::size_t count) {
  std::vector<std::string> names(count);
  for (std::size_t j = 0; j < count; ++j) names[j] = fmt::format("x{}", j + 1);
  return names;
}

std::string csv_cell(std::string_view name) {
  const bool quoted = name.find_first_of(",;\"\t\r\n #|") != std::string_view::npos;
  std::string cell = quoted ? "\"" : "";
  if (name.find_first_of("=+-@\t\r'.0123456789") == 0) cell += '\'';
  for (const char letter : name) cell.append(letter == '"' ? 2 : 1, letter);
  return quoted ? cell + '"' : cell;
}

template <class T>
MatrixWriter<T>::MatrixWriter(OutputFile& file, Format format,
                              const std::vector<std::string>& columns, std::size_t rows, bool flat)
    : file_(file), format_(format), width_(columns.size()), flat_(flat), promised_rows_(rows) {
  if (format == Format::npy) {
    file.write(npy_header(rows));
    return;
  }
  std::string header;
  for (const std::string& name : columns) header += csv_cell(name) + ',';
  header.back() = '\n';
  file.write(header);
}

template <class T>
void MatrixWriter<T>::write(std::span<const T> values) {
  written_rows_ += values.size() / width_;
  if (format_ == Format::npy) return file_.write(std::as_bytes(values));
  write_csv_rows(file_, values, width_);
}

template <class T>
void MatrixWriter<T>::finish() {
  if (format_ == Format::npy && written_rows_ != promised_rows_) {
    file_.rewrite_start(npy_header(written_rows_));
  }
}

/// 128 bytes whatever the shape, so that it can be replaced.
template <class T>
std::string MatrixWriter<T>::npy_header(std::size_t rows) const {
  using namespace std::string_view_literals;
  const std::string fields = fmt::format(
      "{{'descr': '{}{}', 'fortran_order': False, 'shape': ({},{}), }}",
      std::endian::native == std::endian::little ? '<' : '>', std::is_integral_v<T> ? "i4" : "f8",
      rows, flat_ ? "" : fmt::format(" {}", width_));
  return fmt::format("{}{:<117}\n", "\x93NUMPY\x01\x00\x76\x00"sv, fields);
}

template class MatrixWriter<double>;
template class MatrixWriter<std::int32_t>;

void write_matrix(OutputFile& file, Format format, const std::vector<std::string>& columns,
                  std::span<const double> values) {
  MatrixWriter<double>(file, format, columns, values.size() / columns.size()).write(values);
}

}  // namespace kmeans
