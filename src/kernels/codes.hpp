// Points as short integers, for the filter. docs/exactness.md has the proofs.
#pragma once

#include <cstddef>
#include <cstdint>

#include "core/buffer.hpp"
#include "kernels/rows.hpp"

namespace kmeans {

/// Where the filter looks from: it sees (point - `origin`) x `scales` x `unit`.
struct Frame {
  /// Padded rows.
  const double* origin = nullptr;
  const double* scales = nullptr;
  /// A power of two that brings typical lengths near 1, so that their squares fit a float.
  double unit = 1;
};

/// The filter pulls longer vectors in to this length. That moves no two points apart, so lower
/// bounds on distances hold as they are.
inline constexpr float horizon = 0x1p34F;

/// Points coded as step x (q + e), where q is a vector of integers and e is small. Each point has
/// its own step, so an outlier costs the others no precision.
struct Codes {
  /// A record is q, packed into 32-bit words, then these floats: the step, |q + e|, and a bound
  /// on |e|.
  enum Field { step, length, error, fields };

  /// q is int8; otherwise int16.
  bool bytes = false;
  std::size_t words = 0;
  Buffer<std::int32_t> records;

  void reset(std::size_t count, std::size_t dimensions, bool as_bytes) {
    bytes = as_bytes;
    words = divide_up(dimensions, bytes ? 4 : 2);
    records.clear();
    records.resize(count * (words + fields) + 3);  // Records are read four words at a time.
  }
  std::int32_t* operator[](std::size_t i) { return records.data() + i * (words + fields); }
  const std::int32_t* operator[](std::size_t i) const {
    return records.data() + i * (words + fields);
  }
  float get(std::size_t i, Field field) const { return bit_cast<float>((*this)[i][words + field]); }
};

namespace kernels {

/// Whether int8 products are faster than int16 on the instruction set in use.
bool fast_bytes();

/// Codes `rows` into the records from `first` on. With `selection`, row i is `selection[i]`.
void encode(const Frame& frame, const Block& rows, Codes& codes, std::size_t first,
            const RowId* selection = nullptr);

}  // namespace kernels
}  // namespace kmeans
