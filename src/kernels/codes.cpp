#include "kernels/codes.hpp"

#include <algorithm>
#include <cmath>

#include "kernels/targets.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "kernels/codes.cpp"
#include <hwy/foreach_target.h>  // IWYU pragma: keep

#include "kernels/dot-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace kmeans::HWY_NAMESPACE {

bool fast_bytes() { return multiplies_bytes; }

// |e| <= sqrt(max_dimensions) / 2 = 512, so |q| <= 32,512: neither an int16 nor the int32 sum of a
// dot product and its slack can wrap.
constexpr double longest_code = 32000;
constexpr double least_step = 0x1p-55;
constexpr std::size_t group = 16;

HWY_INLINE Doubles in_frame(const Frame& frame, const double* row, std::size_t j) {
  const Doubles centred = hn::Sub(hn::Load(f64, row + j), hn::Load(f64, frame.origin + j));
  return frame.scales ? hn::Mul(centred, hn::Load(f64, frame.scales + j)) : centred;
}

/// The step at which a row suits `short_sums`. Rounding 32 values adds under 3 to their length.
HWY_INLINE double step_for_stretches(const Frame& frame, const double* row, std::size_t width) {
  double longest = 0;
  for (std::size_t j = 0; j < width;) {
    Doubles square = hn::Zero(f64);
    for (const std::size_t end = std::min(width, j + 4 * stretch_words<true>); j < end;
         j += double_lanes) {
      const Doubles x = in_frame(frame, row, j);
      square = hn::MulAdd(x, x, square);
    }
    double word[8] = {};
    hn::StoreU(square, f64, word);
    longest = std::max({longest, word[0] + word[1], word[2] + word[3]});
  }
  return std::sqrt(longest) / (181 - 3);
}

/// Codes a few rows in four sweeps, so that the roots and quotients go a vector at a time.
template <class Code>
void encode_group(const Frame frame, std::span<const double* const> rows, std::size_t width,
                  std::size_t words, std::int32_t* records) {
  constexpr bool bytes = sizeof(Code) == 1;
  double squares[group] = {};
  double least_steps[group] = {};
  // A row of one word is not paired, and its length bounds its codes.
  const bool peaked = bytes || (paired<bytes> && words > 1);
  for (std::size_t i = 0; i < rows.size(); ++i) {
    Doubles square = hn::Zero(f64);
    Doubles peak = hn::Zero(f64);
    for (std::size_t j = 0; j < width; j += double_lanes) {
      const Doubles x = in_frame(frame, rows[i], j);
      square = hn::MulAdd(x, x, square);
      if (peaked) peak = hn::Max(peak, hn::Abs(x));
    }
    squares[i] = sum_by_halves(f64, square);
    if (peaked) least_steps[i] = hn::GetLane(hn::MaxOfLanes(f64, peak)) * (1.0 / peak_code<bytes>);
    if (short_sums<bytes>) {
      least_steps[i] = std::max(least_steps[i], step_for_stretches(frame, rows[i], width));
    }
  }

  const hn::Rebind<float, decltype(f64)> narrow;
  float fields[Codes::fields][group];
  double factors[group];
  for (std::size_t i = 0; i < group; i += double_lanes) {
    const Doubles norm = hn::Sqrt(hn::LoadU(f64, squares + i));
    const Doubles unit = hn::Min(hn::Set(f64, frame.unit), hn::Div(hn::Set(f64, horizon), norm));
    const Doubles fitting =
        hn::Max(hn::Mul(norm, hn::Set(f64, 1 / longest_code)), hn::LoadU(f64, least_steps + i));
    const auto step =
        hn::DemoteTo(narrow, hn::Max(hn::Mul(fitting, unit), hn::Set(f64, least_step)));
    const Doubles factor = hn::Div(unit, hn::PromoteTo(f64, step));
    hn::StoreU(factor, f64, factors + i);
    hn::StoreU(step, narrow, fields[Codes::step] + i);
    hn::StoreU(hn::DemoteTo(narrow, hn::Mul(norm, factor)), narrow, fields[Codes::length] + i);
  }

  const hn::Rebind<std::int32_t, decltype(f64)> whole;
  const hn::Rebind<Code, decltype(f64)> packed;
  for (std::size_t i = 0; i < rows.size(); ++i) {
    // The padding may spill into the record's floats, which are written afterwards.
    auto* code = reinterpret_cast<Code*>(records + i * (words + Codes::fields));
    Doubles square = hn::Zero(f64);
    for (std::size_t j = 0; j < width; j += double_lanes) {
      const Doubles x = hn::Mul(in_frame(frame, rows[i], j), hn::Set(f64, factors[i]));
      const Doubles q = hn::Round(x);
      square = hn::MulAdd(hn::Sub(x, q), hn::Sub(x, q), square);
      hn::StoreU(hn::DemoteTo(packed, hn::DemoteTo(whole, q)), packed, code + j);
    }
    squares[i] = sum_by_halves(f64, square);
  }

  // The doubles above are off by under 2^-30 of a length below 2^15; the float by 2^-24 of 2^9.
  for (std::size_t i = 0; i < group; ++i) {
    fields[Codes::error][i] = static_cast<float>(std::sqrt(squares[i]) + 0x1p-13);
  }
  for (std::size_t i = 0; i < rows.size(); ++i) {
    std::int32_t* floats = records + i * (words + Codes::fields) + words;
    for (std::size_t f = 0; f < Codes::fields; ++f) hwy::CopyBytes<4>(&fields[f][i], floats + f);
  }
}

void encode(const Frame& frame, const Block& rows, Codes& codes, std::size_t first,
            const RowId* selection) {
  const auto encoder = codes.bytes ? encode_group<std::int8_t> : encode_group<std::int16_t>;
  for (std::size_t i = 0; i < rows.count; i += group) {
    const std::size_t count = std::min(group, rows.count - i);
    const double* some[group];
    for (std::size_t r = 0; r < count; ++r) some[r] = rows[selection ? selection[i + r] : i + r];
    encoder(frame, {some, count}, rows.width, codes.words, codes[first + i]);
  }
}

}  // namespace kmeans::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace kmeans {

HWY_EXPORT(fast_bytes);
HWY_EXPORT(encode);

bool kernels::fast_bytes() { return HWY_DYNAMIC_DISPATCH(fast_bytes)(); }

void kernels::encode(const Frame& frame, const Block& rows, Codes& codes, std::size_t first,
                     const RowId* selection) {
  HWY_DYNAMIC_DISPATCH(encode)(frame, rows, codes, first, selection);
}

}  // namespace kmeans
#endif
