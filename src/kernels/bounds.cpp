#include "kernels/bounds.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <functional>
#include <utility>

#include "kernels/targets.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "kernels/bounds.cpp"
#include <hwy/foreach_target.h>  // IWYU pragma: keep

#include "kernels/lanes-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace kmeans::HWY_NAMESPACE {

using IntMask = hn::Mask<decltype(i32)>;

/// For each set of lanes, their indices. Highway 1.0.3 rebuilds such a table in every `Compress`.
[[maybe_unused]] alignas(64) constexpr auto packings = [] {
  constexpr std::size_t width = std::min<std::size_t>(lanes, 8);
  std::array<std::array<std::int32_t, width>, 1 << width> table{};
  for (std::size_t bits = 0; bits < table.size(); ++bits) {
    for (std::size_t lane = 0, filled = 0; lane < width; ++lane) {
      if ((bits >> lane & 1) != 0) table[bits][filled++] = static_cast<std::int32_t>(lane);
    }
  }
  return table;
}();

/// Appends the chosen lanes, and may write a whole vector.
template <class T>
HWY_INLINE std::size_t append(Ints values, IntMask chosen, T* out) {
#if HWY_MAX_BYTES >= 64
  const Ints packed = hn::Compress(values, chosen);
#else
  const auto& order = packings[bits_of(hn::RebindMask(f32, chosen))];
  const Ints packed = hn::TableLookupLanes(values, hn::SetTableIndices(i32, order.data()));
#endif
  hn::StoreU(packed, i32, reinterpret_cast<std::int32_t*>(out));
  return hn::CountTrue(i32, chosen);
}

std::size_t loosen(Bounds& bounds, const Drift& drift, Range rows, RowId* out) {
  const std::int32_t* labels = bounds.labels.data();
  float* uppers = bounds.upper.data();
  float* lowers = bounds.lower.data();
  const float* moves = drift.moves.data();
  const std::size_t centroids = drift.count;
  const Ints fastest = hn::Set(i32, drift.fastest);
  const Floats longest = hn::Set(f32, moves[drift.fastest]);
  const Floats calm = hn::Set(f32, drift.calm);
  const Floats runner_up = hn::Set(f32, drift.runner_up);
  const Ints end = hn::Set(i32, static_cast<std::int32_t>(rows.end));
  Ints ids = hn::Iota(i32, static_cast<std::int32_t>(rows.begin));
  std::size_t found = 0;
  for (std::size_t i = rows.begin; i < rows.end; i += lanes) {
    // By the triangle inequality, a distance changes by no more than its centroid's move.
    const Ints label = hn::Load(i32, labels + i);
    const Floats own = look_up(moves, centroids, label);
    const Floats others =
        hn::IfThenElse(hn::RebindMask(f32, hn::Eq(label, fastest)), runner_up, longest);
    const Floats upper =
        hn::Mul(hn::Add(hn::Load(f32, uppers + i), own), hn::Set(f32, round_outward));
    const Floats old_lower = hn::Load(f32, lowers + i);
    const Floats lower = hn::Mul(hn::Sub(old_lower, others), hn::Set(f32, round_inward));
    const Floats calm_lower = hn::Mul(hn::Sub(old_lower, calm), hn::Set(f32, round_inward));
    const auto holds = hn::Lt(upper, lower);  // Not so for NaN.
    const IntMask proven = hn::RebindMask(i32, holds);
    hn::Store(upper, f32, uppers + i);
    hn::Store(hn::IfThenElse(holds, lower, calm_lower), f32, lowers + i);
    found += append(ids, hn::AndNot(proven, hn::Lt(ids, end)), out + found);
    ids = hn::Add(ids, hn::Set(i32, lanes));
  }
  return found;
}

std::size_t catch_up(std::int32_t* known, const std::int32_t* labels, Range rows, RowId* out,
                     std::int32_t* old_labels) {
  static_assert(sweep_lanes == 64, "`same` has one bit for each row of a sweep");
  std::size_t found = 0;
  for (std::size_t first = rows.begin; first < rows.end; first += sweep_lanes) {
    std::uint64_t same = 0;
    for (std::size_t i = 0; i < sweep_lanes; i += lanes) {
      const auto equal =
          hn::Eq(hn::Load(i32, known + first + i), hn::Load(i32, labels + first + i));
      same |= bits_of(hn::RebindMask(f32, equal)) << i;
    }
    for (std::uint64_t changed = ~same; changed != 0; changed &= changed - 1) {
      const std::size_t row = first + __builtin_ctzll(changed);
      if (row >= rows.end) break;
      out[found] = static_cast<RowId>(row);
      old_labels[found++] = std::exchange(known[row], labels[row]);
    }
  }
  return found;
}

std::size_t list_nearby(std::span<Anchor> anchors, std::size_t count, std::int32_t* out) {
  const Floats infinity = hn::Set(f32, INFINITY);
  std::fill_n(out, round_up(count, lanes), 0);
  for (Anchor& anchor : anchors) {
    const float* squares = anchor.squares;
    const Floats limit = hn::Set(f32, anchor.reach * anchor.reach);
    Floats least = infinity;
    for (std::size_t c = 0; c < count; c += lanes) {
      const Floats square = hn::Load(f32, squares + c);
      const auto near = hn::Le(square, limit);
      least = hn::Min(least, hn::IfThenElse(near, infinity, square));
      hn::Store(hn::Or(hn::Load(i32, out + c), hn::BitCast(i32, hn::VecFromMask(f32, near))), i32,
                out + c);
    }
    anchor.beyond = std::sqrt(hn::GetLane(hn::MinOfLanes(f32, least)));
  }
  // The list overwrites the marks that have been read.
  const Ints end = hn::Set(i32, static_cast<std::int32_t>(count));
  Ints ids = hn::Iota(i32, 0);
  std::size_t found = 0;
  for (std::size_t c = 0; c < count; c += lanes) {
    found += append(ids, hn::And(hn::MaskFromVec(hn::Load(i32, out + c)), hn::Lt(ids, end)),
                    out + found);
    ids = hn::Add(ids, hn::Set(i32, lanes));
  }
  return found;
}

}  // namespace kmeans::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace kmeans {

Drift::Drift(std::span<const float> lengths, std::size_t most_movers)
    : count(lengths.size()), moves(round_up(count, table_padding), 0) {
  std::copy(lengths.begin(), lengths.end(), moves.begin());
  fastest =
      static_cast<std::int32_t>(std::max_element(lengths.begin(), lengths.end()) - lengths.begin());
  auto longest_but = [sorted = moves](std::size_t skipped) mutable {
    std::nth_element(sorted.begin(), sorted.begin() + skipped, sorted.end(), std::greater());
    return sorted[skipped];
  };
  runner_up = longest_but(1);
  calm = longest_but(most_movers);
  for (std::size_t c = 0; c < count; ++c) {
    if (moves[c] > calm) movers.push_back(static_cast<std::int32_t>(c));
  }
}

HWY_EXPORT(loosen);
HWY_EXPORT(catch_up);
HWY_EXPORT(list_nearby);

std::size_t kernels::loosen(Bounds& bounds, const Drift& drift, Range rows, RowId* out) {
  return HWY_DYNAMIC_DISPATCH(loosen)(bounds, drift, rows, out);
}

std::size_t kernels::catch_up(std::int32_t* known, const std::int32_t* labels, Range rows,
                              RowId* out, std::int32_t* old_labels) {
  return HWY_DYNAMIC_DISPATCH(catch_up)(known, labels, rows, out, old_labels);
}

std::size_t kernels::list_nearby(std::span<Anchor> anchors, std::size_t count, std::int32_t* out) {
  return HWY_DYNAMIC_DISPATCH(list_nearby)(anchors, count, out);
}

}  // namespace kmeans
#endif
