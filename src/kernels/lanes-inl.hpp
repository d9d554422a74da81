// Vector types and small operations that the kernels share. Compiled once for each target.
#if defined(KMEANS_LANES_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef KMEANS_LANES_INL
#undef KMEANS_LANES_INL
#else
#define KMEANS_LANES_INL
#endif

#include <hwy/highway.h>

#include <cstddef>
#include <cstdint>

#include "kernels/rows.hpp"
#include "kernels/wasm_ops.hpp"

HWY_BEFORE_NAMESPACE();
namespace kmeans::HWY_NAMESPACE {

namespace hn = hwy::HWY_NAMESPACE;

inline constexpr hn::CappedTag<double, 8> f64;
inline constexpr hn::CappedTag<float, 16> f32;
inline constexpr hn::CappedTag<std::int32_t, 16> i32;
using Doubles = hn::Vec<decltype(f64)>;
using Floats = hn::Vec<decltype(f32)>;
using Ints = hn::Vec<decltype(i32)>;
inline constexpr std::size_t double_lanes = hn::MaxLanes(f64);
inline constexpr std::size_t lanes = hn::MaxLanes(f32);

/// Adds the upper half to the lower until one lane is left: the canonical order.
template <class D>
HWY_INLINE double sum_by_halves(D /*tag*/, hn::Vec<D> v) {
#if HWY_TARGET != HWY_SCALAR
  if constexpr (hn::MaxLanes(D()) > 1) {
    const hn::Half<D> half;
    return sum_by_halves(half, hn::Add(hn::LowerHalf(half, v), hn::UpperHalf(half, v)));
  }
#endif
  return hn::GetLane(v);
}

/// `table[index]` in each lane, from the first `size` entries: a power of two.
template <std::size_t size>
HWY_INLINE Floats permute(const float* table, Ints index) {
  if constexpr (size <= lanes) {
    const auto within = hn::IndicesFromVec(f32, hn::And(index, hn::Set(i32, lanes - 1)));
    return hn::TableLookupLanes(hn::Load(f32, table), within);
  } else {
    const auto upper = hn::BitCast(f32, hn::ShiftLeft<31 - __builtin_ctzll(size / 2)>(index));
    return hn::IfNegativeThenElse(upper, permute<size / 2>(table + size / 2, index),
                                  permute<size / 2>(table, index));
  }
}

/// `table[index]` in each lane. The table has `size` entries, and is padded to `table_padding`.
HWY_INLINE Floats look_up(const float* table, std::size_t size, Ints index) {
  // A few permutes are much cheaper than a gather.
  if constexpr (lanes >= 8) {
    if (size <= 16) return permute<16>(table, index);
    if (size <= 32) return permute<32>(table, index);
    if (size <= 8 * lanes) return permute<8 * lanes>(table, index);
  }
  return hn::GatherIndex(f32, table, index);
}

/// One bit a lane, the first lane lowest.
HWY_INLINE std::uint64_t bits_of(hn::Mask<decltype(f32)> mask) {
  std::uint8_t bytes[8] = {};
  hn::StoreMaskBits(f32, mask, bytes);
  return lanes > 8 ? bytes[0] | bytes[1] << 8 : bytes[0];
}

HWY_INLINE void prefetch(const void* first, std::size_t bytes) {
  const auto* place = static_cast<const char*>(first);
  for (std::size_t offset = 0; offset < bytes; offset += 64) __builtin_prefetch(place + offset);
  __builtin_prefetch(place + bytes - 1);
}

}  // namespace kmeans::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
