#include "kernels/rows.hpp"

#include <algorithm>
#include <cmath>
#include <type_traits>

#include "core/rows.hpp"
#include "kernels/targets.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "kernels/rows.cpp"
#include <hwy/foreach_target.h>  // IWYU pragma: keep

#include "kernels/lanes-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace kmeans::HWY_NAMESPACE {

/// `canonical_sum_of_squares` of `width` terms; `terms(j)` gives a vector of them from the j-th.
template <class Terms>
HWY_INLINE double sum_of_squares(std::size_t width, const Terms& terms) {
  constexpr std::size_t vectors = canonical_lanes / double_lanes;
  Doubles sums[vectors];
  for (Doubles& sum : sums) sum = hn::Zero(f64);
  for (std::size_t j = 0; j < width; j += canonical_lanes) {
    for (std::size_t v = 0; v < vectors; ++v) {
      const Doubles term = terms(j + v * double_lanes);
      sums[v] = hn::Add(sums[v], hn::Mul(term, term));
    }
  }
  for (std::size_t half = vectors / 2; half > 0; half /= 2) {
    for (std::size_t v = 0; v < half; ++v) sums[v] = hn::Add(sums[v], sums[v + half]);
  }
  return sum_by_halves(f64, sums[0]);
}

struct Values {
  const double* row;
  HWY_INLINE Doubles operator()(std::size_t j) const { return hn::Load(f64, row + j); }
};

template <bool scaled>
struct Differences {
  const double* row;
  const double* centroid;
  const double* scales;
  HWY_INLINE Doubles operator()(std::size_t j) const {
    const Doubles difference = hn::Sub(hn::Load(f64, row + j), hn::Load(f64, centroid + j));
    return scaled ? hn::Mul(difference, hn::Load(f64, scales + j)) : difference;
  }
};

HWY_INLINE Doubles load_widened(const double* from) { return hn::LoadU(f64, from); }

HWY_INLINE Doubles load_widened(const float* from) {
  return hn::PromoteTo(f64, hn::LoadU(hn::Rebind<float, decltype(f64)>(), from));
}

HWY_INLINE Doubles load_widened(const std::uint8_t* from) {
  const auto bytes = hn::LoadU(hn::Rebind<std::uint8_t, decltype(f64)>(), from);
  return hn::PromoteTo(f64, hn::PromoteTo(hn::Rebind<std::int32_t, decltype(f64)>(), bytes));
}

template <class T>
void convert(const Widening source, std::span<const RowId> ids, std::size_t count,
             double* HWY_RESTRICT out) {
  const std::size_t dimensions = source.rows.dimensions;
  const std::size_t width = padded_width(dimensions);
  const std::size_t whole = dimensions / canonical_lanes * canonical_lanes;
  const std::size_t bytes = std::min<std::size_t>(dimensions * sizeof(T), 2048);
  const std::size_t ahead = std::min<std::size_t>(4096 / bytes, 32);
  const T* const values = static_cast<const T*>(source.rows.data);
  const std::size_t end = source.rows.count * dimensions;
  const auto start = [&](std::size_t i) {
    return (source.selection ? source.selection[ids[i]] : ids[i]) * dimensions;
  };
  // Nothing can look further ahead than the start of the list.
  for (std::size_t i = 1; count == ids.size() && i < std::min(count, ahead); ++i)
    prefetch(values + start(i), bytes);

  Doubles keep[canonical_lanes / double_lanes];
  for (std::size_t j = 0; j < canonical_lanes; j += double_lanes) {
    keep[j / double_lanes] =
        hn::VecFromMask(f64, hn::FirstN(f64, dimensions - std::min(dimensions, whole + j)));
  }
  for (std::size_t i = 0; i < count; ++i, out += width) {
    if (i + ahead < ids.size()) prefetch(values + start(i + ahead), bytes);
    const T* HWY_RESTRICT row = values + start(i);
    // Whole vectors read on into the next row, which the last one lacks. Highway's halves are not
    // exact for infinity and NaN on every target, so the compiler widens those.
    if constexpr (!std::is_same_v<T, Half>) {
      if (start(i) + width <= end) {
        for (std::size_t j = 0; j < whole; j += double_lanes)
          hn::Store(load_widened(row + j), f64, out + j);
        for (std::size_t j = 0; whole < width && j < canonical_lanes; j += double_lanes) {
          hn::Store(hn::And(load_widened(row + whole + j), keep[j / double_lanes]), f64,
                    out + whole + j);
        }
        continue;
      }
    }
    std::fill_n(out + width - canonical_lanes, canonical_lanes, 0.0);
    for (std::size_t j = 0; j < dimensions; ++j) out[j] = static_cast<double>(row[j]);
  }
}

void widen(const Widening& source, std::span<const RowId> ids, std::size_t count, double* out) {
  with_element_type(source.rows.element,
                    [&](auto value) { convert<decltype(value)>(source, ids, count, out); });
  const std::size_t dimensions = source.rows.dimensions;
  const std::size_t width = padded_width(dimensions);
  double* const end = out + count * width;
  for (double* row = out; source.fills != nullptr && row != end; row += width) {
    for (std::size_t j = 0; j < dimensions; ++j) {
      const double fill = source.fills[j];
      row[j] = std::isnan(row[j]) ? fill : row[j];
    }
  }
  for (double* row = out; source.normalize && row != end; row += width) {
    const double square = sum_of_squares(width, Values{row});
    const Doubles norm = hn::Set(f64, square < least_squared_norm ? NAN : std::sqrt(square));
    for (std::size_t j = 0; j < width; j += double_lanes) {
      hn::Store(hn::Div(hn::Load(f64, row + j), norm), f64, row + j);
    }
  }
}

bool extend(const Extremes& extremes, const Block& rows) {
  const hn::RebindToUnsigned<decltype(f64)> u64;
  auto met_nan = hn::FirstN(f64, 0);
  for (std::size_t j = 0; j < rows.width; j += double_lanes) {
    Doubles least = hn::LoadU(f64, extremes.least + j);
    Doubles greatest = hn::LoadU(f64, extremes.greatest + j);
    Doubles finest = hn::LoadU(f64, extremes.finest + j);
    auto bits = hn::LoadU(u64, extremes.bits + j);
    for (std::size_t i = 0; i < rows.count; ++i) {
      const Doubles x = hn::Load(f64, rows[i] + j);
      const auto number = hn::Eq(x, x);
      const Doubles size = hn::Abs(x);
      met_nan = hn::Or(met_nan, hn::Not(number));
      least = hn::IfThenElse(number, hn::Min(least, x), least);
      greatest = hn::IfThenElse(number, hn::Max(greatest, x), greatest);
      finest = hn::IfThenElse(hn::Gt(size, hn::Zero(f64)), hn::Min(finest, size), finest);
      bits = hn::Or(bits, hn::BitCast(u64, x));
    }
    hn::StoreU(least, f64, extremes.least + j);
    hn::StoreU(greatest, f64, extremes.greatest + j);
    hn::StoreU(finest, f64, extremes.finest + j);
    hn::StoreU(bits, u64, extremes.bits + j);
  }
  return !hn::AllFalse(f64, met_nan);
}

void distances(const Block& rows, const Block& centroids, const double* scales,
               std::span<const Pair> pairs, double* HWY_RESTRICT out) {
  for (const Pair& pair : pairs) {
    const double* row = rows[pair.row];
    const double* centroid = centroids[pair.centroid];
    *out++ = scales ? sum_of_squares(rows.width, Differences<true>{row, centroid, scales})
                    : sum_of_squares(rows.width, Differences<false>{row, centroid, scales});
  }
}

}  // namespace kmeans::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace kmeans {

HWY_EXPORT(widen);
HWY_EXPORT(extend);
HWY_EXPORT(distances);

void kernels::widen(const Widening& source, std::span<const RowId> ids, std::size_t count,
                    double* out) {
  HWY_DYNAMIC_DISPATCH(widen)(source, ids, count, out);
}

bool kernels::extend(const Extremes& extremes, const Block& rows) {
  return HWY_DYNAMIC_DISPATCH(extend)(extremes, rows);
}

void kernels::distances(const Block& rows, const Block& centroids, const double* scales,
                        std::span<const Pair> pairs, double* out) {
  HWY_DYNAMIC_DISPATCH(distances)(rows, centroids, scales, pairs, out);
}

}  // namespace kmeans
#endif
