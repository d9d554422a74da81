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

Sample::Sample(const Dataset& data, std::size_t size, std::span<const double> distances,
               const Random& random) {
  const Points& points = data.points;
  const auto weight = [&](std::size_t i) { return points.weight(i); };
  const auto inertia = [&](std::size_t i) {
    return distances.empty() ? 0 : weight(i) * distances[i];
  };
  const int by_weight = certain_exponent(data, size, weight);
  const int by_inertia = certain_exponent(data, size, inertia);
  const auto log_chance = [&](std::size_t i) {
    return std::min(
        0, std::max(exponent_of(weight(i)) - by_weight, exponent_of(inertia(i)) - by_inertia));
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
  for (const RowId i : rows_) weights_.push_back(std::ldexp(weight(i), -log_chance(i)));
  dataset_ = std::make_unique<Dataset>(points.select(rows_, weights_), data.columns, data.algorithm,
                                       data.ranks);
}

}  // namespace kmeans
