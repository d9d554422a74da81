#include "kernels/tile.hpp"

#include <algorithm>
#include <cmath>

#include "kernels/targets.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "kernels/tile.cpp"
#include <hwy/foreach_target.h>  // IWYU pragma: keep

#include "kernels/dot-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace kmeans::HWY_NAMESPACE {

/// The block of dot products held in registers is `block_centroids` x `block_vectors`.
constexpr std::size_t block_centroids = lanes == 16 ? 6 : 4;
constexpr std::size_t block_vectors = lanes == 16 ? 4 : 2;

template <bool bytes>
void tabulate_starts(CodedCentroids& centroids) {
  constexpr std::size_t stretch = stretch_words<bytes>;
  const Codes& codes = centroids.codes;
  centroids.stretches = divide_up(codes.words, stretch);
  centroids.starts.resize(centroids.count * centroids.stretches);
  std::int32_t* start = centroids.starts.data();
  for (std::size_t c = 0; c < centroids.count; ++c) {
    for (std::size_t word = 0; word < codes.words; word += stretch) {
      *start++ = start_of_sum<bytes>(codes[c] + word, std::min(stretch, codes.words - word));
    }
  }
}

void tabulate(CodedCentroids& centroids) {
  const Codes& codes = centroids.codes;
  const std::size_t padded = round_up(centroids.count, table_padding);
  centroids.doubled_steps.assign(padded, 0);
  centroids.squares.assign(padded, 0);
  centroids.length = centroids.error = 0;
  for (std::size_t c = 0; c < centroids.count; ++c) {
    const double norm = double{codes.get(c, Codes::step)} * codes.get(c, Codes::length);
    centroids.doubled_steps[c] = 2 * codes.get(c, Codes::step);
    centroids.squares[c] = static_cast<float>(norm * norm * (1 - filter_margin));
    centroids.length = std::max(centroids.length, codes.get(c, Codes::length));
    centroids.error = std::max(centroids.error, codes.get(c, Codes::error));
  }
  codes.bytes ? tabulate_starts<true>(centroids) : tabulate_starts<false>(centroids);
}

/// Prefetches the next tile a few rows at a time, so that loading and scoring overlap.
struct NextTile {
  const Codes* rows = nullptr;
  std::span<const RowId> ids;
  std::size_t rows_at_a_time = 0;

  HWY_INLINE void prefetch_some() {
    const std::size_t count = std::min(rows_at_a_time, ids.size());
    for (const RowId id : ids.first(count)) {
      prefetch((*rows)[id], std::min<std::size_t>(4 * (rows->words + Codes::fields), 1024));
    }
    ids = ids.subspan(count);
  }
};

/// The state of one call of `score`.
struct Scoring {
  Scoring(const CodedCentroids& coded, const PerLane<std::int32_t>* hidden, Tile& workspace)
      : centroids(coded), excluded(hidden), tile(workspace) {}

  const CodedCentroids& centroids;
  const PerLane<std::int32_t>* excluded;
  Tile& tile;
  NextTile next;
  /// A row's squared norm less the margin, over its step.
  PerLane<float> base;
  PerLane<float> inverse_step;
  /// Bounds the error of a row's dot product with any centroid.
  PerLane<std::int32_t> slack;
  /// The slack, less the row's own terms from pairing.
  PerLane<std::int32_t> offset;
  /// The two least scores so far, ordered by their bits, which is faster. That errs only among
  /// negative scores, and those all bound a distance by zero.
  PerLane<std::int32_t> best;
  PerLane<std::int32_t> second;

  /// The centroids that are being scored.
  struct {
    const std::int32_t* codes[block_centroids];
    const std::int32_t* starts[block_centroids];
    /// As the bits of floats, which GCC broadcasts straight from memory.
    float ids[block_centroids];
    float squares[block_centroids];
    float doubled_steps[block_centroids];
  } block;

  HWY_INLINE void enter(std::size_t place, std::int32_t id) {
    block.codes[place] = centroids.codes[id];
    block.starts[place] = &centroids.starts[id * centroids.stretches];
    block.ids[place] = bit_cast<float>(id);
    block.squares[place] = centroids.squares[id];
    block.doubled_steps[place] = centroids.doubled_steps[id];
  }
};

HWY_INLINE void load_rows(const Codes& rows, std::span<const RowId> ids, Scoring& scoring) {
  Tile& tile = scoring.tile;
  const std::size_t record_words = rows.words + Codes::fields;
  tile.columns.resize(round_up(record_words, 4) * tile_rows);
  const std::size_t count = std::min(ids.size(), tile_rows);
  const std::int32_t* records[tile_rows];
  for (std::size_t i = 0; i < count; ++i) records[i] = rows[ids[i]];
  std::fill(records + count, records + tile_rows, rows[0]);
  for (std::size_t i = 0; i < tile_rows; i += lanes) {
    transpose(records + i, record_words, &tile.columns[i], tile_rows);
  }
  if (rows.bytes) {
    auto* code = reinterpret_cast<std::uint8_t*>(tile.columns.data());
    for (std::size_t i = 0, end = 4 * rows.words * tile_rows; i < end; ++i)
      code[i] += peak_code<true>;
  }

  const std::int32_t* fields = &tile.columns[rows.words * tile_rows];
  for (std::size_t i = 0; i < tile_rows; i += lanes) {
    const Floats step = hn::BitCast(f32, hn::Load(i32, fields + Codes::step * tile_rows + i));
    const Floats length = hn::BitCast(f32, hn::Load(i32, fields + Codes::length * tile_rows + i));
    const Floats error = hn::BitCast(f32, hn::Load(i32, fields + Codes::error * tile_rows + i));
    // (q + e).(q' + e') - q.q' = e.(q' + e') + q.e', and |q| <= |q + e| + |e|.
    const Floats slack =
        hn::MulAdd(error, hn::Set(f32, scoring.centroids.length),
                   hn::Mul(hn::Add(length, error), hn::Set(f32, scoring.centroids.error)));
    const Floats rounded_up = hn::MulAdd(slack, hn::Set(f32, 1 + 0x1p-10F), hn::Set(f32, 2));
    const Floats base =
        hn::Mul(hn::Mul(step, length), hn::Mul(length, hn::Set(f32, 1 - filter_margin)));
    const Ints own = own_terms(&tile.columns[i], tile_rows, rows.bytes ? 0 : rows.words);
    hn::Store(hn::ConvertTo(i32, rounded_up), i32, &scoring.slack[i]);
    hn::Store(hn::Sub(hn::ConvertTo(i32, rounded_up), own), i32, &scoring.offset[i]);
    hn::Store(hn::Div(hn::Set(f32, 1), step), f32, &scoring.inverse_step[i]);
    hn::Store(hn::BitCast(i32, hn::Set(f32, INFINITY)), i32, &scoring.best[i]);
    hn::Store(hn::BitCast(i32, hn::Set(f32, INFINITY)), i32, &scoring.second[i]);
    hn::Store(hn::Zero(i32), i32, &tile.nearest[i]);
    hn::Store(step, f32, &tile.step[i]);
    hn::Store(base, f32, &scoring.base[i]);
  }
}

/// Scores the block's first `count` centroids against the `block_vectors` vectors of rows from
/// `first`: score = (|row|^2 + |centroid|^2) / step - 2 step' (q.q' + slack).
template <bool bytes, bool excluding, std::size_t count>
HWY_INLINE void score_block(Scoring& scoring, std::size_t first, float* scores) {
  const auto& block = scoring.block;
  Ints dots[count * block_vectors];
  multiply<bytes, block_vectors>(&scoring.tile.columns[first], tile_rows,
                                 scoring.centroids.codes.words, block.codes, block.starts, dots,
                                 std::make_index_sequence<count * block_vectors>());
#pragma GCC unroll 8
  for (std::size_t v = 0; v < block_vectors; ++v) {
    const std::size_t i = first + v * lanes;
    const Floats inverse_step = hn::Load(f32, &scoring.inverse_step[i]);
    const Ints offset = hn::Load(i32, &scoring.offset[i]);
    const Floats base = hn::Load(f32, &scoring.base[i]);
    Ints best = hn::Load(i32, &scoring.best[i]);
    Ints second = hn::Load(i32, &scoring.second[i]);
    Floats nearest = hn::BitCast(f32, hn::Load(i32, &scoring.tile.nearest[i]));
#pragma GCC unroll 8
    for (std::size_t c = 0; c < count; ++c) {
      const Floats id = hn::Set(f32, block.ids[c]);
      const Ints dot = hn::Add(dots[c * block_vectors + v], offset);
      Floats score = hn::NegMulAdd(hn::Set(f32, block.doubled_steps[c]), hn::ConvertTo(f32, dot),
                                   hn::MulAdd(hn::Set(f32, block.squares[c]), inverse_step, base));
      if (excluding) {
        const auto hidden = hn::Eq(hn::BitCast(i32, id), hn::Load(i32, &(*scoring.excluded)[i]));
        score = hn::IfThenElse(hn::RebindMask(f32, hidden), hn::Set(f32, INFINITY), score);
      }
      hn::Store(score, f32, scores + c * tile_rows + i);
      const Ints rank = hn::BitCast(i32, score);
      nearest = hn::IfThenElse(hn::RebindMask(f32, hn::Lt(rank, best)), id, nearest);
      second = hn::Min(second, hn::Max(best, rank));
      best = hn::Min(best, rank);
    }
    hn::Store(best, i32, &scoring.best[i]);
    hn::Store(second, i32, &scoring.second[i]);
    hn::Store(hn::BitCast(i32, nearest), i32, &scoring.tile.nearest[i]);
  }
}

template <bool bytes, bool excluding, std::size_t count = block_centroids>
HWY_NOINLINE void score_listed(Scoring& scoring, std::span<const std::int32_t> listed,
                               float* scores) {
  for (; listed.size() >= count; listed = listed.subspan(count), scores += count * tile_rows) {
    scoring.next.prefetch_some();
    for (std::size_t c = 0; c < count; ++c) scoring.enter(c, listed[c]);
    for (std::size_t first = 0; first < tile_rows; first += block_vectors * lanes) {
      score_block<bytes, excluding, count>(scoring, first, scores);
    }
  }
  if constexpr (count > 1) {
    if (!listed.empty()) score_listed<bytes, excluding, count / 2>(scoring, listed, scores);
  }
}

HWY_INLINE Floats root(Floats square) { return hn::Sqrt(hn::Max(square, hn::Zero(f32))); }

/// Turns the two best scores into bounds, and returns the rows where these overlap.
HWY_INLINE LaneSet conclude(Scoring& scoring) {
  Tile& tile = scoring.tile;
  const CodedCentroids& centroids = scoring.centroids;
  LaneSet open = 0;
  for (std::size_t i = 0; i < tile_rows; i += lanes) {
    const Ints nearest = hn::Load(i32, &tile.nearest[i]);
    const Floats step = hn::Load(f32, &tile.step[i]);
    const Floats both = hn::MulAdd(step, hn::Load(f32, &scoring.base[i]),
                                   look_up(centroids.squares.data(), centroids.count, nearest));
    const Floats steps =
        hn::Mul(step, look_up(centroids.doubled_steps.data(), centroids.count, nearest));
    // The lower bound gave away the slack and the margin once; the upper one takes each twice.
    const Floats slack = hn::ConvertTo(f32, hn::Load(i32, &scoring.slack[i]));
    Floats upper = hn::Mul(step, hn::BitCast(f32, hn::Load(i32, &scoring.best[i])));
    hn::Store(upper, f32, &tile.least_square[i]);
    upper = hn::MulAdd(steps, hn::Add(slack, slack), upper);
    upper = hn::MulAdd(both, hn::Set(f32, 2.25F * filter_margin), upper);
    upper = hn::Add(root(upper), hn::Set(f32, least_distance));
    const auto pulled_in = hn::Gt(both, hn::Set(f32, horizon * horizon / 2));
    upper = hn::IfThenElse(pulled_in, hn::Set(f32, INFINITY), upper);
    const Floats lower = root(hn::Mul(step, hn::BitCast(f32, hn::Load(i32, &scoring.second[i]))));
    hn::Store(upper, f32, &tile.upper[i]);
    hn::Store(lower, f32, &tile.lower[i]);
    open |= bits_of(hn::Le(lower, upper)) << i;
  }
  return open;
}

LaneSet score(const Codes& rows, std::span<const RowId> ids, const CodedCentroids& centroids,
              std::span<const std::int32_t> listed, const PerLane<std::int32_t>* excluded,
              Tile& tile) {
  Scoring scoring(centroids, excluded, tile);
  load_rows(rows, ids, scoring);
  // The hardware sees a run of the shortest records coming by itself.
  const std::size_t end = std::min(ids.size(), 2 * tile_rows);
  if (end > tile_rows && (rows.words > 4 || ids[end - 1] - ids[0] >= end)) {
    scoring.next = {&rows, ids.subspan(tile_rows, end - tile_rows),
                    divide_up(tile_rows * block_centroids, listed.size() + 1)};
  }
  if (tile.scores.size() < listed.size() * tile_rows) tile.scores.resize(listed.size() * tile_rows);
  auto scorer = excluded ? score_listed<false, true> : score_listed<false, false>;
  if (rows.bytes) {
    scorer =
        excluded ? score_listed<multiplies_bytes, true> : score_listed<multiplies_bytes, false>;
  }
  scorer(scoring, listed, tile.scores.data());
  return conclude(scoring) & first_lanes(ids.size());
}

std::size_t within(const Tile& tile, std::span<const std::int32_t> listed, LaneSet rows,
                   const PerLane<float>& reach, PerLane<float>& beyond, Candidate* out) {
  for (std::size_t c = 0; c < listed.size(); ++c) out[c].lanes = 0;
  for (std::size_t i = 0; i < tile_rows; i += lanes) {
    if ((rows >> i & ((LaneSet{1} << lanes) - 1)) == 0) continue;
    const Floats step = hn::Load(f32, &tile.step[i]);
    const Floats limit = hn::Mul(hn::Load(f32, &reach[i]), hn::Load(f32, &reach[i]));
    const float* scores = &tile.scores[i];
    Floats least = hn::Set(f32, INFINITY);
    for (std::size_t c = 0; c < listed.size(); ++c, scores += tile_rows) {
      const Floats lower = hn::Mul(step, hn::Load(f32, scores));
      const auto near = hn::Le(lower, limit);
      least = hn::Min(least, hn::IfThenElse(near, hn::Set(f32, INFINITY), lower));
      out[c].lanes |= bits_of(near) << i;
    }
    hn::Store(root(least), f32, &beyond[i]);
  }
  std::size_t found = 0;
  for (std::size_t c = 0; c < listed.size(); ++c) {
    const LaneSet near = out[c].lanes & rows;
    out[found] = {near, listed[c], static_cast<std::uint32_t>(hwy::PopCount(near))};
    found += near != 0;
  }
  return found;
}

}  // namespace kmeans::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace kmeans {

HWY_EXPORT(tabulate);
HWY_EXPORT(score);
HWY_EXPORT(within);

void kernels::tabulate(CodedCentroids& centroids) { HWY_DYNAMIC_DISPATCH(tabulate)(centroids); }

LaneSet kernels::score(const Codes& rows, std::span<const RowId> ids,
                       const CodedCentroids& centroids, std::span<const std::int32_t> listed,
                       const PerLane<std::int32_t>* excluded, Tile& tile) {
  return HWY_DYNAMIC_DISPATCH(score)(rows, ids, centroids, listed, excluded, tile);
}

std::size_t kernels::within(const Tile& tile, std::span<const std::int32_t> listed, LaneSet rows,
                            const PerLane<float>& reach, PerLane<float>& beyond, Candidate* out) {
  return HWY_DYNAMIC_DISPATCH(within)(tile, listed, rows, reach, beyond, out);
}

}  // namespace kmeans
#endif
