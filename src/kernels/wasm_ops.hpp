// What the kernels need of WebAssembly and Highway 1.0.3 does not give: arithmetic on doubles, and
// mask and lane operations that stay in registers.
#pragma once

#include <hwy/highway.h>

#if HWY_TARGET == HWY_WASM && !HWY_HAVE_FLOAT64
namespace hwy::N_WASM {

template <size_t N>
using F64 = Vec128<double, N>;

#define KMEANS_UNARY(name, instruction)       \
  template <size_t N>                         \
  HWY_API F64<N> name(F64<N> a) {             \
    return {wasm_f64x2_##instruction(a.raw)}; \
  }
#define KMEANS_BINARY(Result, name, instruction)       \
  template <size_t N>                                  \
  HWY_API Result<double, N> name(F64<N> a, F64<N> b) { \
    return {wasm_f64x2_##instruction(a.raw, b.raw)};   \
  }
KMEANS_UNARY(Abs, abs)
KMEANS_UNARY(Sqrt, sqrt)
KMEANS_UNARY(Round, nearest)
KMEANS_BINARY(Vec128, operator+, add)
KMEANS_BINARY(Vec128, operator-, sub)
KMEANS_BINARY(Vec128, operator*, mul)
KMEANS_BINARY(Vec128, operator/, div)
KMEANS_BINARY(Mask128, operator==, eq)
KMEANS_BINARY(Mask128, operator>, gt)
KMEANS_BINARY(Mask128, operator>=, ge)
#undef KMEANS_UNARY
#undef KMEANS_BINARY

// Given NaN these return `b`, as on x86.
template <size_t N>
HWY_API F64<N> Min(F64<N> a, F64<N> b) {
  return {wasm_f64x2_pmin(b.raw, a.raw)};
}
template <size_t N>
HWY_API F64<N> Max(F64<N> a, F64<N> b) {
  return {wasm_f64x2_pmax(b.raw, a.raw)};
}

template <size_t N>
HWY_API F64<N> MulAdd(F64<N> a, F64<N> b, F64<N> c) {
  return a * b + c;
}

template <size_t N>
HWY_API F64<N> Set(Simd<double, N, 0> /*tag*/, double value) {
  return {wasm_f64x2_splat(value)};
}

template <size_t N>
HWY_API double GetLane(F64<N> a) {
  return wasm_f64x2_extract_lane(a.raw, 0);
}

template <size_t N>
HWY_API F64<N> PromoteTo(Simd<double, N, 0> /*tag*/, Vec128<float, N> a) {
  return {wasm_f64x2_promote_low_f32x4(a.raw)};
}

template <size_t N>
HWY_API Vec128<float, N> DemoteTo(Simd<float, N, 0> /*tag*/, F64<N> a) {
  return {wasm_f32x4_demote_f64x2_zero(a.raw)};
}

// Highway's own versions of the rest go through the stack. As exact matches, these take precedence.

HWY_API size_t CountTrue(Full128<int32_t> /*tag*/, Mask128<int32_t> mask) {
  return PopCount(wasm_i32x4_bitmask(mask.raw));
}

HWY_API size_t StoreMaskBits(Full128<float> /*tag*/, Mask128<float> mask, uint8_t* bits) {
  *bits = wasm_i32x4_bitmask(mask.raw);
  return 1;
}

HWY_API Indices128<int32_t, 4> SetTableIndices(Full128<int32_t> /*tag*/, const int32_t* lanes) {
  const auto bytes = static_cast<__u32x4>(wasm_v128_load(lanes)) * 0x04040404 + 0x03020100;
  return {static_cast<v128_t>(bytes)};
}

HWY_API Vec128<int32_t> TableLookupLanes(Vec128<int32_t> table, Indices128<int32_t, 4> bytes) {
  return {wasm_i8x16_swizzle(table.raw, bytes.raw)};
}

HWY_API Vec128<float> GatherIndex(Full128<float> /*tag*/, const float* table, Vec128<int32_t> at) {
  const auto lanes = static_cast<__i32x4>(at.raw);
  return {wasm_f32x4_make(table[lanes[0]], table[lanes[1]], table[lanes[2]], table[lanes[3]])};
}

}  // namespace hwy::N_WASM
#endif
