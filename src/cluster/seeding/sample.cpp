#include "cluster/seeding/sample.hpp"

#include <array>
#include <cmath>

namespace kmeans {
namespace {

// A row's chance is a power of two, in step with the exponent of its mass. So choosing takes only
// integers, and a sampled weight has no more bits than the row's own.

constexpr int exponents = 2048;
/// The chance of a row without mass is 2 to this power, which is never drawn.
constexpr int never = -2 * exponents;

int exponent_of(double mass) {
  return mass > 0 ? static_cast<int>(bit_cast<std::uint64_t>(mass) >> 52) : never;
}

/// The least exponent e for which chances of 2^(exponent - e), capped at 1, add up to at most
/// `size`. The cap keeps a few huge masses from crowding out the rest.
template <class Mass>
int certain_exponent(const Dataset& data, std::size_t size, Mass mass) {
  using Histogram = std::array<std::int64_t, exponents>;
  std::vector<Histogram> parts(thread_count(), Histogram{});
  parallel_ranges(data.points.count(), 1 << 15, [&](Range rows, std::size_t thread) {
    for (std::size_t i = rows.begin; i < rows.end; ++i) {
      if (const int exponent = exponent_of(mass(i)); exponent >= 0) ++parts[thread][exponent];
    }
  });
  Histogram counts{};
  for (const Histogram& part : parts) {
    for (int e = 0; e < exponents; ++e) counts[e] += part[e];
  }
  data.ranks.sum(counts);

  auto certain =
      static_cast<double>(std::accumulate(counts.begin(), counts.end(), std::int64_t{0}));
  double uncertain = 0;
  int e = 0;
  for (; certain + uncertain > static_cast<double>(size); ++e) {
    const double count = e < exponents ? static_cast<double>(counts[e]) : 0;
    certain -= count;
    uncertain = (uncertain + count) / 2;
  }
  return e;
}

}  // namespace

template <class... Mass>
void Sample::take(const Dataset& data, std::size_t size, const Random& random, Mass... masses) {
  const Points& points = data.points;
  const std::array certain{certain_exponent(data, size, masses)...};
  const auto log_chance = [&](std::size_t i) {
    const std::array own{exponent_of(masses(i))...};
    int best = never;
    for (std::size_t m = 0; m < own.size(); ++m) best = std::max(best, own[m] - certain[m]);
    return std::min(0, best);
  };

  constexpr std::size_t grain = 1 << 15;
  std::vector<std::vector<RowId>> parts(divide_up(points.count(), grain));
  parallel_ranges(points.count(), grain, [&](Range rows, std::size_t) {
    std::vector<RowId> taken;
    for (std::size_t i = rows.begin; i < rows.end; ++i) {
      const int zeros = 64 - bit_length(random.bits(data.rows.first + i));
      if (zeros >= -log_chance(i)) taken.push_back(static_cast<RowId>(i));
    }
    parts[rows.begin / grain] = std::move(taken);
  });
  for (const std::vector<RowId>& part : parts) rows_.insert(rows_.end(), part.begin(), part.end());
  for (const RowId i : rows_) weights_.push_back(std::ldexp(points.weight(i), -log_chance(i)));
  dataset_ = std::make_unique<Dataset>(points.select(rows_, weights_), data.columns, data.algorithm,
                                       data.ranks);
}

Sample::Sample(const Dataset& data, std::size_t size, const Random& random) {
  take(data, size, random, [&](std::size_t i) { return data.points.weight(i); });
}

Sample::Sample(const Dataset& data, std::size_t size, const Assessment& rough,
               const Random& random) {
  std::vector<double> rarity = rough.weight_shares(data);
  for (double& share : rarity) share = 1 / share;
  take(
      data, size, random,
      [&](std::size_t i) { return data.points.weight(i) * rarity[rough.labels[i]]; },
      [&](std::size_t i) { return data.points.weight(i) * rough.distances[i]; });
}

}  // namespace kmeans
