#include "kernels/slices.hpp"

#include "kernels/targets.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "kernels/slices.cpp"
#include <hwy/foreach_target.h>  // IWYU pragma: keep

#include "kernels/lanes-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace kmeans::HWY_NAMESPACE {

/// The leading 26 bits of `x`; what is left fits 26 bits too (Veltkamp).
HWY_INLINE Doubles upper_part(Doubles x) {
  const Doubles spread = hn::Mul(x, hn::Set(f64, 0x1p27 + 1));
  return hn::Sub(spread, hn::Sub(spread, x));
}

/// a x b - `product`, exactly, where `product` is a x b rounded (Dekker).
HWY_INLINE Doubles product_error(Doubles a, Doubles b, Doubles product) {
  const Doubles a1 = upper_part(a);
  const Doubles b1 = upper_part(b);
  const Doubles a0 = hn::Sub(a, a1);
  const Doubles b0 = hn::Sub(b, b1);
  const Doubles upper = hn::Sub(hn::Mul(a1, b1), product);
  return hn::Add(hn::Add(hn::Add(upper, hn::Mul(a1, b0)), hn::Mul(a0, b1)), hn::Mul(a0, b0));
}

/// Transfers `rest`, the terms of the columns from `column`.
HWY_INLINE void slice(const Slicing& slicing, std::size_t width, std::size_t column, Doubles rest,
                      const Transfer& transfer) {
  const hn::RebindToSigned<decltype(f64)> i64;
  for (std::size_t limb = slicing.limbs; limb-- > 0;) {
    const std::size_t at = limb * width + column;
    const Doubles splitter = hn::Load(f64, slicing.splitters + at);
    const Doubles shifted = hn::Add(rest, splitter);
    const auto digits = hn::Sub(hn::BitCast(i64, shifted), hn::BitCast(i64, splitter));
    rest = hn::Sub(rest, hn::Sub(shifted, splitter));
    if (auto* sum = transfer.to) hn::Store(hn::Add(hn::Load(i64, sum + at), digits), i64, sum + at);
    if (auto* sum = transfer.from)
      hn::Store(hn::Sub(hn::Load(i64, sum + at), digits), i64, sum + at);
  }
}

void transfer(const Slicing slicing, const Block rows, const Transfer* transfers) {
  for (std::size_t i = 0; i < rows.count; ++i) {
    const Transfer transfer = transfers[i];
    const Doubles weight = hn::Set(f64, transfer.weight);
    for (std::size_t j = 0; j < rows.width; j += double_lanes) {
      const Doubles value = hn::Load(f64, rows[i] + j);
      const Doubles product = hn::Mul(value, weight);
      slice(slicing, rows.width, j, product, transfer);
      if (slicing.long_products) {
        slice(slicing, rows.width, j, product_error(value, weight, product), transfer);
      }
    }
  }
}

}  // namespace kmeans::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace kmeans {

HWY_EXPORT(transfer);

void kernels::transfer(const Slicing& slicing, const Block& rows, const Transfer* transfers) {
  HWY_DYNAMIC_DISPATCH(transfer)(slicing, rows, transfers);
}

}  // namespace kmeans
#endif
