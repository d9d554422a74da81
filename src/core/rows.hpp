#pragma once

#include <cstddef>
#include <cstdint>

#include "core/bits.hpp"
#include "core/buffer.hpp"
#include "kmeans/matrix.hpp"

namespace kmeans {

/// An IEEE 754 half-precision number.
struct Half {
  std::uint16_t bits;

  explicit operator double() const {
    // Moved into a float's fields the value is 2^112 too small, subnormals included.
    const std::uint32_t magnitude = (bits & 0x7fffU) << 13;
    const std::uint32_t special = magnitude >= 0x0f800000U ? 0x7f800000U : 0U;
    return bit_cast<float>((bits & 0x8000U) << 16 | magnitude | special) * 0x1p112F;
  }
};

/// Calls `visitor` with a value of the C++ type of `element`.
template <class Visitor>
decltype(auto) with_element_type(Element element, Visitor visitor) {
  switch (element) {
    case Element::uint8:
      return visitor(std::uint8_t{});
    case Element::float16:
      return visitor(Half{});
    case Element::float32:
      return visitor(float{});
    case Element::float64:
      break;
  }
  return visitor(double{});
}

/// Rows in their file's own type.
struct Rows {
  Element element = Element::float64;
  std::size_t dimensions = 0;
  Buffer<std::byte> bytes;

  Rows() = default;
  /// The values are uninitialised.
  Rows(Element type, std::size_t rows, std::size_t width)
      : element(type), dimensions(width), bytes(rows * row_bytes()) {}

  std::size_t row_bytes() const { return dimensions * size_of(element); }
  std::size_t count() const { return dimensions == 0 ? 0 : bytes.size() / row_bytes(); }
  std::byte* row(std::size_t i) { return bytes.data() + i * row_bytes(); }
  void resize(std::size_t rows) { bytes.resize(rows * row_bytes()); }
  RowsView view() const { return {bytes.data(), element, count(), dimensions}; }
};

}  // namespace kmeans
