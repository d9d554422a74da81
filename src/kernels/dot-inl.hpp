// The integer dot products of the filter, with rows across lanes. Compiled once for each target.
#if defined(KMEANS_DOT_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef KMEANS_DOT_INL
#undef KMEANS_DOT_INL
#else
#define KMEANS_DOT_INL
#endif

#include <algorithm>
#include <cstring>
#include <type_traits>
#include <utility>

#include "kernels/lanes-inl.hpp"
#include "kmeans/options.hpp"

HWY_BEFORE_NAMESPACE();
namespace kmeans::HWY_NAMESPACE {

// AVX2 has no instruction that multiplies and accumulates, and makes up for it in two ways.

/// int8 products are summed in 16 bits: each half of a lane takes two of a word's four, for a
/// stretch of words. The sums may wrap on the way, so only their end must fit, as it does if both
/// codes have a length of at most 181 there.
template <bool bytes>
inline constexpr bool short_sums = bytes && HWY_TARGET == HWY_AVX2;
template <bool bytes>
inline constexpr std::size_t stretch_words = short_sums<bytes> ? 16 : max_dimensions;

/// Two words of int16 share a multiplication (Winograd): ab + a'b' = (a + b')(a' + b) - aa' - bb',
/// where the last two terms belong to the row or to the centroid alone.
template <bool bytes>
inline constexpr bool paired = !bytes && HWY_TARGET == HWY_AVX2;

inline constexpr bool multiplies_bytes = HWY_TARGET == HWY_AVX2 || HWY_TARGET == HWY_AVX3_DL;

/// The greatest code. Adding it makes an int8 row unsigned. On AVX2 two int8 products must not
/// saturate, 2 x 180 x 90 < 2^15, and the sum of two int16 must not wrap.
template <bool bytes>
inline constexpr int peak_code =
    bytes ? (short_sums<bytes> ? 90 : 127) : (paired<bytes> ? 16383 : 32767);

/// Adds the products of a word to each lane's `sum`; some targets keep half of them in `rest`. A
/// word holds two int16 or four int8, which are unsigned on the rows' side. Nothing saturates.
template <bool bytes>
HWY_INLINE void add_word(Ints rows, Ints centroid, Ints& sum, [[maybe_unused]] Ints& rest) {
#if HWY_TARGET == HWY_AVX3_DL
  // Highway 1.0.3 has no VNNI.
  if (bytes) {
    asm("vpdpbusd %2, %1, %0" : "+v"(sum.raw) : "v"(rows.raw), "v"(centroid.raw));
  } else {
    asm("vpdpwssd %2, %1, %0" : "+v"(sum.raw) : "v"(rows.raw), "v"(centroid.raw));
  }
#elif HWY_TARGET == HWY_AVX2
  // With an intrinsic for the addition, GCC copies every sum in every step.
  if (bytes) {
    asm("vpaddw %1, %0, %0" : "+x"(sum.raw) : "x"(_mm256_maddubs_epi16(rows.raw, centroid.raw)));
  } else {
    asm("vpaddd %1, %0, %0" : "+x"(sum.raw) : "x"(_mm256_madd_epi16(rows.raw, centroid.raw)));
  }
#elif HWY_TARGET == HWY_AVX3
  asm("vpaddd %1, %0, %0" : "+v"(sum.raw) : "v"(_mm512_madd_epi16(rows.raw, centroid.raw)));
#elif HWY_TARGET == HWY_SCALAR
  sum.raw += static_cast<std::int16_t>(rows.raw) * static_cast<std::int16_t>(centroid.raw) +
             (rows.raw >> 16) * (centroid.raw >> 16);
#else
  const hn::Repartition<std::int16_t, decltype(i32)> i16;
  sum = hn::ReorderWidenMulAccumulate(i32, hn::BitCast(i16, rows), hn::BitCast(i16, centroid), sum,
                                      rest);
#endif
}

#if HWY_TARGET == HWY_AVX2
HWY_INLINE void add_pair(const std::int32_t* rows, std::size_t stride, const std::int32_t* centroid,
                         Ints& sum, Ints& rest) {
  add_word<false>(
      {_mm256_add_epi16(hn::Load(i32, rows).raw, _mm256_set1_epi32(centroid[1]))},
      {_mm256_add_epi16(hn::Load(i32, rows + stride).raw, _mm256_set1_epi32(centroid[0]))}, sum,
      rest);
}
#endif

template <bool bytes>
HWY_INLINE Ints total_of(Ints sum, Ints rest) {
#if HWY_TARGET == HWY_AVX2
  if (bytes) return {_mm256_madd_epi16(sum.raw, _mm256_set1_epi16(1))};
#endif
  return hn::RearrangeToOddPlusEven(sum, rest);
}

/// The terms that pairing leaves over for a vector of rows, whose words are `stride` apart.
HWY_INLINE Ints own_terms(const std::int32_t* columns, std::size_t stride, std::size_t words) {
  Ints sum = hn::Zero(i32);
  Ints rest = sum;
  for (; paired<false> && words >= 2; words -= 2, columns += 2 * stride) {
    add_word<false>(hn::Load(i32, columns), hn::Load(i32, columns + stride), sum, rest);
  }
  return sum;
}

/// Where the sum over `count` words of a centroid must start for its own terms to cancel: those of
/// the rows' shift, or of pairing.
template <bool bytes>
HWY_INLINE std::int32_t start_of_sum(const std::int32_t* words, std::size_t count) {
  using Code = std::conditional_t<bytes, std::int8_t, std::int16_t>;
  std::uint32_t low = 0;
  std::uint32_t high = 0;
  for (std::size_t w = 0; (bytes || paired<bytes>) && w < count / sizeof(Code); ++w) {
    Code code[4];
    std::memcpy(code, words + w * sizeof(Code), sizeof code);
    low -= bytes ? peak_code<bytes> * (code[0] + code[1]) : code[0] * code[2];
    high -= bytes ? peak_code<bytes> * (code[2] + code[3]) : code[1] * code[3];
  }
  return static_cast<std::int32_t>(short_sums<bytes> ? (low & 0xffff) | high << 16 : low + high);
}

/// The dot products of a few centroids with `vectors` vectors of rows: `totals[i]` is for centroid
/// i / `vectors` and vector i % `vectors`. `columns` are the rows' words, `stride` apart. Centroid
/// c has the words `codes[c]`, and a `start_of_sum` for each stretch in `starts[c]`. The indices
/// are a pack, since GCC keeps sums in memory if a loop runs over them.
template <bool bytes, std::size_t vectors, std::size_t... i>
HWY_INLINE void multiply(const std::int32_t* columns, std::size_t stride, std::size_t words,
                         const std::int32_t* const* codes, const std::int32_t* const* starts,
                         Ints* totals, std::index_sequence<i...> /*indices*/) {
  constexpr std::size_t stretch = stretch_words<bytes>;
  ((totals[i] = hn::Zero(i32)), ...);
  std::size_t word = 0;
  do {
    Ints sums[] = {
        hn::Set(i32, bytes || paired<bytes> ? starts[i / vectors][word / stretch] : 0)...};
    Ints rests[] = {(void(i), hn::Zero(i32))...};
    const std::size_t end = short_sums<bytes> ? std::min(words, word + stretch) : words;
#if HWY_TARGET == HWY_AVX2
    for (; paired<bytes> && word + 1 < end; word += 2, columns += 2 * stride) {
      (add_pair(columns + i % vectors * lanes, stride, codes[i / vectors] + word, sums[i],
                rests[i]),
       ...);
    }
#endif
    for (; word < end; ++word, columns += stride) {
      (add_word<bytes>(hn::Load(i32, columns + i % vectors * lanes),
                       hn::Set(i32, codes[i / vectors][word]), sums[i], rests[i]),
       ...);
    }
    ((totals[i] = hn::Add(totals[i], total_of<bytes>(sums[i], rests[i]))), ...);
  } while (short_sums<bytes> && word < words);
}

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
