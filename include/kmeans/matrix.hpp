#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

namespace kmeans {

/// The types in which rows are held. Each widens to double exactly.
enum class Element { uint8, float16, float32, float64 };

constexpr std::size_t size_of(Element element) {
  return std::size_t{1} << static_cast<int>(element);
}

/// Somebody else's `count` x `dimensions` values, row after row.
struct RowsView {
  const void* data = nullptr;
  Element element = Element::float64;
  std::size_t count = 0;
  std::size_t dimensions = 0;

  std::size_t row_bytes() const { return dimensions * size_of(element); }
  const std::byte* row(std::size_t i) const {
    return static_cast<const std::byte*>(data) + i * row_bytes();
  }
  RowsView slice(std::size_t first, std::size_t length) const {
    return {row(first), element, length, dimensions};
  }
};

/// Rows of doubles, such as centroids.
struct Matrix {
  std::size_t dimensions = 0;
  std::vector<double> values;

  Matrix() = default;
  Matrix(std::size_t rows, std::size_t width) : dimensions(width), values(rows * width) {}

  std::size_t count() const { return dimensions == 0 ? 0 : values.size() / dimensions; }
  std::span<double> operator[](std::size_t i) { return {&values[i * dimensions], dimensions}; }
  std::span<const double> operator[](std::size_t i) const {
    return {&values[i * dimensions], dimensions};
  }
  void resize(std::size_t rows) { values.resize(rows * dimensions); }
  /// Appends whole rows.
  void append(std::span<const double> rows) {
    values.insert(values.end(), rows.begin(), rows.end());
  }
  RowsView view() const { return {values.data(), Element::float64, count(), dimensions}; }
  bool operator==(const Matrix&) const = default;
};

}  // namespace kmeans
