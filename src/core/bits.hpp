#pragma once

#include <cstddef>
#include <cstdint>

namespace kmeans {

/// `std::bit_cast`, which Emscripten's library lacks.
template <class To, class From>
constexpr To bit_cast(const From& from) {
  return __builtin_bit_cast(To, from);
}

/// The number of bits that `value` needs.
constexpr int bit_length(std::uint64_t value) {
  return value == 0 ? 0 : 64 - __builtin_clzll(value);
}

constexpr std::size_t divide_up(std::size_t value, std::size_t by) { return (value + by - 1) / by; }
constexpr std::size_t round_up(std::size_t value, std::size_t to) {
  return divide_up(value, to) * to;
}

}  // namespace kmeans
