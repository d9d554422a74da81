#include "cluster/picks.hpp"

#include <algorithm>
#include <cfloat>
#include <numeric>
#include <unordered_set>

#include "core/collectives.hpp"

namespace kmeans {
namespace {

/// Keeps the best `count` with distinct keys, in order.
void keep_best(std::vector<Pick>& picks, std::size_t count) {
  std::sort(picks.begin(), picks.end(), [](const Pick& a, const Pick& b) {
    return a.score != b.score ? a.score > b.score : a.row < b.row;
  });
  std::unordered_set<std::uint64_t> seen;
  std::size_t kept = 0;
  for (std::size_t i = 0; i < picks.size() && kept < count; ++i) {
    if (seen.insert(picks[i].key).second) picks[kept++] = picks[i];
  }
  picks.resize(kept);
}

/// The best `count` of all ranks' picks. Each rank offers a little over its share, and more only
/// if that falls short, so the message seldom grows with the number of ranks.
std::vector<Pick> best_of_all(const std::vector<Pick>& mine, std::size_t count, Ranks& ranks) {
  for (std::size_t offer = 2 * count / ranks.size() + 8;; offer *= 8) {
    const std::size_t offered = std::min(offer, mine.size());
    std::vector<Pick> best = all_gather(ranks, std::vector(mine.begin(), mine.begin() + offered));
    keep_best(best, count);
    if (offer >= count) return best;
    std::int64_t withheld =
        offered < mine.size() && (best.size() < count || mine[offered].score >= best.back().score);
    ranks.sum({&withheld, 1});
    if (withheld == 0) return best;
  }
}

/// `score_of(row, bar)` may answer 0 for a row that does not beat `bar`.
template <class ScoreOf>
std::vector<Pick> pick(const Dataset& data, std::size_t count, ScoreOf score_of,
                       const KeyOf& key_of) {
  const std::size_t rows = data.points.count();
  std::vector<std::vector<Pick>> parts(
      std::min<std::size_t>(thread_count(), divide_up(rows, 1 << 13)));
  parallel_for(parts.size(), [&](std::size_t p, std::size_t) {
    std::vector<Pick> picks;
    double bar = 0;
    const Range part = part_of(rows, parts.size(), p);
    for (auto row = static_cast<RowId>(part.begin); row < part.end; ++row) {
      const double score = score_of(row, bar);
      if (!(score > bar)) continue;
      picks.push_back({score, data.rows.first + row, key_of(row)});
      if (picks.size() < 2 * count + 8) continue;
      keep_best(picks, count);
      if (picks.size() == count) bar = picks.back().score;
    }
    parts[p] = std::move(picks);
  });
  std::vector<Pick> picks;
  for (const std::vector<Pick>& part : parts) picks.insert(picks.end(), part.begin(), part.end());
  keep_best(picks, count);
  return best_of_all(picks, count, data.ranks);
}

}  // namespace

KeyOf by_point(const Dataset& data) {
  return [&data](RowId row) {
    const Matrix point = data.points.copy({&row, 1});
    std::uint64_t key = 0;
    std::uint64_t column = 0;
    // Adding zero makes -0 and 0 alike.
    for (const double value : point.values)
      key += mix(mix(bit_cast<std::uint64_t>(value + 0.0)) + ++column);
    return key;
  };
}

std::vector<Pick> pick_highest(const Dataset& data, std::size_t count,
                               std::span<const double> scores, const KeyOf& key_of) {
  return pick(data, count, [&](RowId row, double) { return scores[row]; }, key_of);
}

// A race: each row's clock rings after an exponential time at the rate of its mass, and the first
// to ring are the draw (Efraimidis and Spirakis). No sum over rows is needed.
std::vector<Pick> draw(const Dataset& data, std::size_t count, std::span<const double> factors,
                       const Random& random, const KeyOf& key_of) {
  const auto speed = [&](RowId row, double bar) {
    const double mass = data.points.weight(row) * (factors.empty() ? 1 : factors[row]);
    const std::uint64_t index = data.rows.first + row;
    // The exponential is no less than the uniform, which spares most rows the logarithm.
    if (2 * mass < bar * random.uniform(index)) return 0.0;
    return mass > 0 ? std::max(mass / random.exponential(index), DBL_TRUE_MIN) : 0.0;
  };
  return pick(data, count, speed, key_of);
}

std::vector<RowId> own_rows(const Dataset& data, std::span<const Pick> picks) {
  std::vector<RowId> mine;
  for (const Pick& pick : picks) {
    const auto row = static_cast<std::uint64_t>(pick.row - data.rows.first);
    if (row < data.points.count()) mine.push_back(static_cast<RowId>(row));
  }
  std::sort(mine.begin(), mine.end());
  return mine;
}

Matrix fetch(const Dataset& data, std::span<const Pick> picks) {
  // In row order, the ranks' points follow one another.
  std::vector<std::size_t> order(picks.size());
  std::iota(order.begin(), order.end(), 0);
  std::sort(order.begin(), order.end(),
            [&](std::size_t a, std::size_t b) { return picks[a].row < picks[b].row; });
  const std::vector<double> values =
      all_gather(data.ranks, data.points.copy(own_rows(data, picks)).values);
  Matrix points(picks.size(), data.points.dimensions());
  for (std::size_t i = 0; i < order.size(); ++i) {
    std::copy_n(&values[i * points.dimensions], points.dimensions, points[order[i]].begin());
  }
  return points;
}

}  // namespace kmeans
