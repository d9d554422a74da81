// What the binary formats share: an array of one type of number.
#pragma once

#include <cstddef>
#include <span>
#include <vector>

#include "core/range.hpp"
#include "io/input_file.hpp"
#include "io/row_source.hpp"

namespace kmeans {

/// A type of number in a file.
struct Scalar {
  /// 'f', 'i' or 'u', as in NumPy.
  char kind = 'f';
  std::size_t bytes = 8;
  bool big_endian = false;

  /// The narrowest that holds every value. Integers beyond 2^53 are rounded, as they are in text.
  Element element() const;
};

/// `a` times `b`, or the largest size if that is less.
std::size_t saturating_product(std::size_t a, std::size_t b);

/// Selects and converts the values that a format fetches.
class ArraySource : public RowSource {
 public:
  void select(std::vector<std::size_t> columns, std::vector<std::size_t> unused) override;
  std::size_t read(std::size_t first, std::size_t limit, Rows& rows) override;

 protected:
  /// Refuses more columns than we can cluster, and none.
  void describe(const InputFile& file, Scalar scalar, std::size_t rows, std::size_t width);

  /// Copies `rows` to `values`, whole, one after another and in the file's own type. Unless
  /// `serial_` is set, threads call it side by side.
  virtual void fetch(Range rows, std::span<std::byte> values) const = 0;

  std::size_t stored_row_bytes() const { return layout_.width * scalar_.bytes; }

  Scalar scalar_;
  bool serial_ = false;

 private:
  void read_slice(Range slice, std::byte* to, Element element) const;

  /// The selected columns, as runs of neighbours.
  std::vector<Range> runs_;
};

}  // namespace kmeans
