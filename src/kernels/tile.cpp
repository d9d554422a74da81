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

void tabulate(CodedCentroids& centroids) {
  const Codes& codes = centroids.codes;
  const std::size_t padded = round_up(centroids.count, 16);
  centroids.doubled_steps.assign(padded, 0);
  centroids.squares.assign(padded, 0);
  centroids.offsets.assign(padded, 0);
  centroids.length = centroids.error = 0;
  for (std::size_t c = 0; c < centroids.count; ++c) {
    const double norm = double{codes.get(c, Codes::step)} * codes.get(c, Codes::length);
    centroids.doubled_steps[c] = 2 * codes.get(c, Codes::step);
    centroids.squares[c] = static_cast<float>(norm * norm * (1 - filter_margin));
    centroids.length = std::max(centroids.length, codes.get(c, Codes::length));
    centroids.error = std::max(centroids.error, codes.get(c, Codes::error));
    if (!codes.bytes) continue;
    const auto* code = reinterpret_cast<const std::int8_t*>(codes[c]);
    std::uint32_t sum = 0;
    for (std::size_t j = 0; j < 4 * codes.words; ++j) sum += code[j];
    centroids.offsets[c] = static_cast<std::int32_t>(0 - 128 * sum);
  }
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
  PerLane<float> inverse_step;
  /// Bounds the error of a row's dot product with any centroid.
  PerLane<std::int32_t> slack;
  /// The two least scores so far.
  PerLane<float> best;
  PerLane<float> second;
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
    auto* words = reinterpret_cast<std::uint32_t*>(tile.columns.data());
    for (std::size_t i = 0, end = rows.words * tile_rows; i < end; ++i) words[i] ^= 0x80808080;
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
    const Floats norm = hn::Mul(step, length);
    hn::Store(hn::ConvertTo(i32, rounded_up), i32, &scoring.slack[i]);
    hn::Store(hn::Div(hn::Set(f32, 1), step), f32, &scoring.inverse_step[i]);
    hn::Store(hn::Set(f32, INFINITY), f32, &scoring.best[i]);
    hn::Store(hn::Set(f32, INFINITY), f32, &scoring.second[i]);
    hn::Store(hn::Zero(i32), i32, &tile.nearest[i]);
    hn::Store(step, f32, &tile.step[i]);
    hn::Store(hn::Mul(hn::Mul(norm, norm), hn::Set(f32, 1 - filter_margin)), f32, &tile.square[i]);
  }
}

/// Scores `count` centroids against the `block_vectors` vectors of rows from `first`:
/// score = |centroid|^2 / step - 2 step' (q.q' + slack).
template <bool bytes, bool excluding, std::size_t count>
HWY_INLINE void score_block(Scoring& scoring, const std::int32_t* listed, std::size_t first,
                            float* HWY_RESTRICT scores) {
  const CodedCentroids& centroids = scoring.centroids;
  const std::int32_t* codes[count];
  Dot<bytes> dots[count][block_vectors];
#pragma GCC unroll 8
  for (std::size_t c = 0; c < count; ++c) {
    codes[c] = centroids.codes[listed[c]];
#pragma GCC unroll 8
    for (std::size_t v = 0; v < block_vectors; ++v) dots[c][v].clear();
  }
  const std::int32_t* column = &scoring.tile.columns[first];
  std::size_t word = 0;
  do {
    Ints rows[block_vectors];
#pragma GCC unroll 8
    for (std::size_t v = 0; v < block_vectors; ++v) rows[v] = hn::Load(i32, column + v * lanes);
#pragma GCC unroll 8
    for (std::size_t c = 0; c < count; ++c) {
      const Ints centroid = hn::Set(i32, codes[c][word]);
#pragma GCC unroll 8
      for (std::size_t v = 0; v < block_vectors; ++v) dots[c][v].add(rows[v], centroid);
    }
    column += tile_rows;
  } while (++word < centroids.codes.words);

  std::int32_t ids[count];
  float squares[count];
  float doubled_steps[count];
#pragma GCC unroll 8
  for (std::size_t c = 0; c < count; ++c) {
    ids[c] = listed[c];
    squares[c] = centroids.squares[ids[c]];
    doubled_steps[c] = centroids.doubled_steps[ids[c]];
  }
#pragma GCC unroll 8
  for (std::size_t v = 0; v < block_vectors; ++v) {
    const std::size_t i = first + v * lanes;
    const Floats inverse_step = hn::Load(f32, &scoring.inverse_step[i]);
    const Ints slack = hn::Load(i32, &scoring.slack[i]);
    Floats best = hn::Load(f32, &scoring.best[i]);
    Floats second = hn::Load(f32, &scoring.second[i]);
    Ints nearest = hn::Load(i32, &scoring.tile.nearest[i]);
#pragma GCC unroll 8
    for (std::size_t c = 0; c < count; ++c) {
      const Ints id = hn::Set(i32, ids[c]);
      Ints dot = hn::Add(dots[c][v].total(), slack);
      if (bytes) dot = hn::Add(dot, hn::Set(i32, centroids.offsets[ids[c]]));
      Floats score = hn::NegMulAdd(hn::Set(f32, doubled_steps[c]), hn::ConvertTo(f32, dot),
                                   hn::Mul(hn::Set(f32, squares[c]), inverse_step));
      if (excluding) {
        const auto hidden = hn::Eq(id, hn::Load(i32, &(*scoring.excluded)[i]));
        score = hn::IfThenElse(hn::RebindMask(f32, hidden), hn::Set(f32, INFINITY), score);
      }
      hn::Store(score, f32, scores + c * tile_rows + i);
      nearest = hn::IfThenElse(hn::RebindMask(i32, hn::Lt(score, best)), id, nearest);
      second = hn::Min(second, hn::Max(best, score));
      best = hn::Min(best, score);
    }
    hn::Store(best, f32, &scoring.best[i]);
    hn::Store(second, f32, &scoring.second[i]);
    hn::Store(nearest, i32, &scoring.tile.nearest[i]);
  }
}

template <bool bytes, bool excluding, std::size_t count = block_centroids>
HWY_NOINLINE void score_listed(Scoring& scoring, std::span<const std::int32_t> listed,
                               float* scores) {
  for (; listed.size() >= count; listed = listed.subspan(count), scores += count * tile_rows) {
    scoring.next.prefetch_some();
    for (std::size_t first = 0; first < tile_rows; first += block_vectors * lanes) {
      score_block<bytes, excluding, count>(scoring, listed.data(), first, scores);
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
    const Floats square = hn::Load(f32, &tile.square[i]);
    const Floats both =
        hn::Add(square, look_up(centroids.squares.data(), centroids.count, nearest));
    const Floats steps =
        hn::Mul(step, look_up(centroids.doubled_steps.data(), centroids.count, nearest));
    // The lower bound gave away the slack and the margin once; the upper one takes each twice.
    const Floats slack = hn::ConvertTo(f32, hn::Load(i32, &scoring.slack[i]));
    Floats upper = hn::MulAdd(step, hn::Load(f32, &scoring.best[i]), square);
    hn::Store(upper, f32, &tile.least_square[i]);
    upper = hn::MulAdd(steps, hn::Add(slack, slack), upper);
    upper = hn::MulAdd(both, hn::Set(f32, 2.25F * filter_margin), upper);
    upper = hn::Add(root(upper), hn::Set(f32, least_distance));
    const auto pulled_in = hn::Gt(both, hn::Set(f32, horizon * horizon / 2));
    upper = hn::IfThenElse(pulled_in, hn::Set(f32, INFINITY), upper);
    const Floats lower = root(hn::MulAdd(step, hn::Load(f32, &scoring.second[i]), square));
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
#if HWY_TARGET == HWY_AVX3_DL
  if (rows.bytes) scorer = excluded ? score_listed<true, true> : score_listed<true, false>;
#endif
  scorer(scoring, listed, tile.scores.data());
  const LaneSet open = conclude(scoring);
  return ids.size() < tile_rows ? open & ((LaneSet{1} << ids.size()) - 1) : open;
}

std::size_t within(const Tile& tile, std::span<const std::int32_t> listed, LaneSet rows,
                   const PerLane<float>& reach, PerLane<float>& beyond, Candidate* out) {
  for (std::size_t c = 0; c < listed.size(); ++c) out[c].lanes = 0;
  for (std::size_t i = 0; i < tile_rows; i += lanes) {
    if ((rows >> i & ((LaneSet{1} << lanes) - 1)) == 0) continue;
    const Floats step = hn::Load(f32, &tile.step[i]);
    const Floats square = hn::Load(f32, &tile.square[i]);
    const Floats limit = hn::Mul(hn::Load(f32, &reach[i]), hn::Load(f32, &reach[i]));
    const float* scores = &tile.scores[i];
    Floats least = hn::Set(f32, INFINITY);
    for (std::size_t c = 0; c < listed.size(); ++c, scores += tile_rows) {
      const Floats lower = hn::MulAdd(step, hn::Load(f32, scores), square);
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
