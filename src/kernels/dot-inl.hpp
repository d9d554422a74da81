// The integer dot products of the filter, with rows across lanes. Compiled once for each target.
#if defined(KMEANS_DOT_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef KMEANS_DOT_INL
#undef KMEANS_DOT_INL
#else
#define KMEANS_DOT_INL
#endif

#include "kernels/lanes-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace kmeans::HWY_NAMESPACE {

/// A sum of products in each lane. A word holds two int16 or, with `bytes`, four int8, which are
/// unsigned on the rows' side. Nothing saturates.
template <bool bytes>
struct Dot {
  Ints sum;
  /// Some targets keep half of the products apart.
  Ints rest;

  // GCC would compile an implicit constructor for the baseline target, which fails on Arm.
  HWY_INLINE Dot() {}

  HWY_INLINE void clear() { sum = rest = hn::Zero(i32); }

  HWY_INLINE void add(Ints rows, Ints centroid) {
#if HWY_TARGET == HWY_AVX3_DL
    // Highway 1.0.3 has no VNNI.
    if (bytes) {
      asm("vpdpbusd %2, %1, %0" : "+v"(sum.raw) : "v"(rows.raw), "v"(centroid.raw));
    } else {
      asm("vpdpwssd %2, %1, %0" : "+v"(sum.raw) : "v"(rows.raw), "v"(centroid.raw));
    }
#elif HWY_TARGET == HWY_SCALAR
    sum.raw += static_cast<std::int16_t>(rows.raw) * static_cast<std::int16_t>(centroid.raw) +
               (rows.raw >> 16) * (centroid.raw >> 16);
#else
    const hn::Repartition<std::int16_t, decltype(i32)> i16;
    sum = hn::ReorderWidenMulAccumulate(i32, hn::BitCast(i16, rows), hn::BitCast(i16, centroid),
                                        sum, rest);
#endif
  }

  HWY_INLINE Ints total() const { return hn::RearrangeToOddPlusEven(sum, rest); }
};

#if HWY_TARGET != HWY_SCALAR
/// Four words, from `word` on, of every fourth record.
template <class D>
HWY_INLINE hn::Vec<D> load_fours(D tag, const std::int32_t* const* records, std::size_t word) {
  if constexpr (hn::MaxLanes(D()) == 4) {
    return hn::LoadU(tag, *records + word);
  } else {
    const hn::Half<D> half;
    return hn::Combine(tag, load_fours(half, records + hn::MaxLanes(half), word),
                       load_fours(half, records, word));
  }
}
#endif

/// Writes word w of each of `lanes` records to the vector at `out` + w x `stride`. Rounds `words`
/// up to a multiple of four.
HWY_INLINE void transpose(const std::int32_t* const* records, std::size_t words,
                          std::int32_t* HWY_RESTRICT out, std::size_t stride) {
#if HWY_TARGET == HWY_SCALAR
  for (std::size_t w = 0; w < words; ++w) out[w * stride] = (*records)[w];
#else
  const hn::Repartition<std::int64_t, decltype(i32)> i64;
  for (std::size_t w = 0; w < words; w += 4, out += 4 * stride) {
    const Ints a = load_fours(i32, records, w);
    const Ints b = load_fours(i32, records + 1, w);
    const Ints c = load_fours(i32, records + 2, w);
    const Ints d = load_fours(i32, records + 3, w);
    const auto ab01 = hn::BitCast(i64, hn::InterleaveLower(i32, a, b));
    const auto ab23 = hn::BitCast(i64, hn::InterleaveUpper(i32, a, b));
    const auto cd01 = hn::BitCast(i64, hn::InterleaveLower(i32, c, d));
    const auto cd23 = hn::BitCast(i64, hn::InterleaveUpper(i32, c, d));
    hn::Store(hn::BitCast(i32, hn::InterleaveLower(i64, ab01, cd01)), i32, out);
    hn::Store(hn::BitCast(i32, hn::InterleaveUpper(i64, ab01, cd01)), i32, out + stride);
    hn::Store(hn::BitCast(i32, hn::InterleaveLower(i64, ab23, cd23)), i32, out + 2 * stride);
    hn::Store(hn::BitCast(i32, hn::InterleaveUpper(i64, ab23, cd23)), i32, out + 3 * stride);
  }
#endif
}

}  // namespace kmeans::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
