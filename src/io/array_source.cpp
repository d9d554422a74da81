#include "io/array_source.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <bit>
#include <cstdint>
#include <cstring>
#include <type_traits>

#include "core/threads.hpp"
#include "kmeans/options.hpp"

namespace kmeans {
namespace {

/// What one thread reads at a time: a huge page.
constexpr std::size_t slice_bytes = std::size_t{2} << 20;

using Conversion = void (*)(const std::byte* from, std::size_t count, std::byte* to);

template <class From, class To>
void convert(const std::byte* from, std::size_t count, std::byte* to) {
  if constexpr (std::is_same_v<From, To> || sizeof(To) >= sizeof(float)) {
    std::transform(reinterpret_cast<const From*>(from), reinterpret_cast<const From*>(from) + count,
                   reinterpret_cast<To*>(to), [](From value) {
                     if constexpr (std::is_same_v<From, Half> && !std::is_same_v<To, Half>) {
                       return static_cast<To>(static_cast<double>(value));
                     } else {
                       return static_cast<To>(value);
                     }
                   });
  }
}

template <class To, class... From>
Conversion conversion_of_size(std::size_t bytes) {
  Conversion found = nullptr;
  ((found = sizeof(From) == bytes ? convert<From, To> : found), ...);
  return found;
}

Conversion conversion(Scalar from, Element to) {
  return with_element_type(to, [&]<class To>(To) {
    using namespace std;
    if (from.kind == 'f') return conversion_of_size<To, Half, float, double>(from.bytes);
    if (from.kind == 'i')
      return conversion_of_size<To, int8_t, int16_t, int32_t, int64_t>(from.bytes);
    return conversion_of_size<To, uint8_t, uint16_t, uint32_t, uint64_t>(from.bytes);
  });
}

void swap_bytes(std::span<std::byte> values, std::size_t size) {
  for (auto value = values.begin(); value != values.end(); value += size) {
    std::reverse(value, value + size);
  }
}

}  // namespace

Element Scalar::element() const {
  if (kind == 'u' && bytes == 1) return Element::uint8;
  if (kind == 'f' && bytes == 2) return Element::float16;
  return bytes <= (kind == 'f' ? 4 : 2) ? Element::float32 : Element::float64;
}

std::size_t saturating_product(std::size_t a, std::size_t b) {
  std::size_t product = 0;
  return __builtin_mul_overflow(a, b, &product) ? SIZE_MAX : product;
}

void ArraySource::describe(const InputFile& file, Scalar scalar, std::size_t rows,
                           std::size_t width) {
  if (width == 0) file.fail("its rows hold no values");
  if (width > max_dimensions) {
    file.fail(fmt::format("has {} columns, and the limit is {}; is the array transposed?", width,
                          max_dimensions));
  }
  scalar_ = scalar;
  layout_.width = width;
  layout_.rows = rows;
  layout_.element = scalar.element();
}

void ArraySource::select(std::vector<std::size_t> columns, std::vector<std::size_t> /*unused*/) {
  for (const std::size_t column : columns) {
    if (runs_.empty() || runs_.back().end != column) runs_.push_back({column, column});
    ++runs_.back().end;
  }
}

void ArraySource::read_slice(Range slice, std::byte* to, Element element) const {
  const bool whole = runs_.size() == 1 && runs_[0].size() == layout_.width;
  const bool as_stored = whole && scalar_.bytes == size_of(element) &&
                         (scalar_.kind == 'f' || element == Element::uint8);
  const std::size_t bytes = slice.size() * stored_row_bytes();
  Buffer<std::byte> buffer(as_stored ? 0 : bytes);
  const std::span<std::byte> stored(as_stored ? to : buffer.data(), bytes);
  fetch(slice, stored);
  if (scalar_.big_endian != (std::endian::native == std::endian::big)) {
    swap_bytes(stored, scalar_.bytes);
  }
  if (as_stored) return;

  const Conversion convert_values = conversion(scalar_, element);
  if (whole) return convert_values(stored.data(), slice.size() * layout_.width, to);
  for (std::size_t row = 0; row < bytes; row += stored_row_bytes()) {
    for (const Range run : runs_) {
      convert_values(&stored[row + run.begin * scalar_.bytes], run.size(), to);
      to += run.size() * size_of(element);
    }
  }
}

std::size_t ArraySource::read(std::size_t first, std::size_t limit, Rows& rows) {
  const std::size_t count = std::min(limit, *layout_.rows - std::min(first, *layout_.rows));
  const std::size_t start = rows.count();
  rows.resize(start + count);
  const auto read_part = [&](Range part, std::size_t /*thread*/) {
    read_slice({first + part.begin, first + part.end}, rows.row(start + part.begin), rows.element);
  };
  const std::size_t grain = divide_up(slice_bytes, stored_row_bytes());
  if (serial_) {
    for (std::size_t i = 0; i < count; i += grain) read_part({i, std::min(count, i + grain)}, 0);
  } else {
    parallel_ranges(count, grain, read_part);
  }
  return count;
}

}  // namespace kmeans
