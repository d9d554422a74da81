// Data of the kinds that break shortcuts.
#pragma once

#include <initializer_list>
#include <vector>

#include "kmeans/matrix.hpp"
#include "support/dice.hpp"

namespace kmeans::test {

inline Matrix matrix(std::size_t dimensions, std::vector<double> values) {
  Matrix rows(0, dimensions);
  rows.values = std::move(values);
  return rows;
}

inline Matrix column(std::vector<double> values) { return matrix(1, std::move(values)); }

/// Blobs from loose to very tight, on which any of these may be laid: ties, duplicates, heavy
/// tails, outliers, columns of very different scale, a large offset, an extreme unit.
inline Matrix awkward_rows(Dice& dice, std::size_t count, std::size_t dimensions) {
  Matrix centres(dice.size(30), dimensions);
  const double apart = dice.among({0.0, 1.0, 5.0, 100.0, 1e6, 1e12});
  for (double& value : centres.values) value = apart * dice.normal();
  const bool on_grid = dice.one_in(4);
  const bool heavy_tails = dice.one_in(6);
  const bool duplicates = dice.one_in(4);
  const bool outliers = dice.one_in(5);
  const double unit = dice.one_in(4) ? dice.among({0x1p-300, 1e-20, 1e20, 1e45}) : 1;
  const double offset = dice.one_in(4) ? dice.among({1e5, -1e9, 1e15}) : 0;
  std::vector<double> scales(dimensions, 1);
  if (dice.one_in(4)) {
    for (std::size_t j = 1; j < dimensions; ++j)
      scales[j] = dice.among({0.0, 1e-200, 1e-6, 1.0, 1e6});
  }

  Matrix rows(count, dimensions);
  for (std::size_t i = 0; i < count; ++i) {
    if (duplicates && i > 0 && dice.one_in(2)) {
      std::ranges::copy(rows[dice.size(i) - 1], rows[i].begin());
      continue;
    }
    const auto centre = centres[dice.size(centres.count()) - 1];
    const double width = heavy_tails ? std::min(1e9, std::pow(dice.uniform(), -2)) : 1;
    for (std::size_t j = 0; j < dimensions; ++j) {
      const double value = centre[j] + width * 2 * (dice.uniform() + dice.uniform() - 1);
      rows[i][j] = ((on_grid ? std::round(value) : value) + offset) * scales[j] * unit;
    }
    if (outliers && dice.one_in(100)) rows[i][0] = dice.among({1e11, -1e30, 9.96921e36}) * unit;
  }
  return rows;
}

/// Some of `rows`, with repeats.
inline Matrix some_of(Dice& dice, const Matrix& rows, std::size_t count) {
  Matrix chosen(0, rows.dimensions);
  while (chosen.count() < count)
    chosen.append(rows[dice.whole(0, static_cast<std::int64_t>(rows.count()) - 1)]);
  return chosen;
}

/// Whole numbers, fractions or wild magnitudes, with some zeros.
inline std::vector<double> awkward_weights(Dice& dice, std::size_t count) {
  const std::int64_t kind = dice.whole(0, 3);
  std::vector<double> weights(count);
  for (double& weight : weights) {
    weight = kind == 0   ? static_cast<double>(dice.whole(0, 5))
             : kind == 1 ? dice.uniform()
             : kind == 2 ? std::abs(dice.scattered(-40, 40))
                         : std::abs(dice.scattered(-1060, 10));
  }
  weights[0] = 1;
  return weights;
}

}  // namespace kmeans::test
