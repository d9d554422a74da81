#include "cluster/moments.hpp"

#include <cmath>

#include "core/fixed_point.hpp"

namespace kmeans {
namespace {

/// The weighted mean of `term(value, column)` in each column, passing over NaN.
template <class Term>
std::vector<double> average(const Points& points, Ranks& ranks, Term term) {
  // An exact sum takes a kilobyte, so very wide rows go a band of columns at a time.
  constexpr std::size_t band = 4096;
  std::vector<double> means;
  for (std::size_t begin = 0; begin < points.dimensions(); begin += band) {
    const std::size_t columns = std::min(band, points.dimensions() - begin);
    // Per thread: each column's terms, each column's missing weight, and all the weight.
    std::vector<std::vector<ExactSum>> parts(thread_count());
    points.scan([&](std::size_t first, const Block& block, std::size_t thread) {
      std::vector<ExactSum>& sums = parts[thread];
      sums.resize(2 * columns + 1);
      for (std::size_t i = 0; i < block.count; ++i) {
        const double weight = points.weight(first + i);
        sums.back().add(weight);
        for (std::size_t j = 0; j < columns; ++j) {
          const double value = block[i][begin + j];
          if (std::isnan(value)) {
            sums[columns + j].add(-weight);
          } else {
            sums[j].add(term(value, begin + j), weight);
          }
        }
      }
    });
    std::vector<ExactSum> sums(2 * columns + 1);
    for (const std::vector<ExactSum>& part : parts) {
      for (std::size_t j = 0; j < part.size(); ++j) sums[j] += part[j];
    }
    sum_over(ranks, sums);
    for (std::size_t j = 0; j < columns; ++j) {
      const Binary weight = (sums[columns + j] += sums.back()).exact();
      means.push_back(weight.magnitude == 0 ? NAN : quotient(sums[j].exact(), weight));
    }
  }
  return means;
}

}  // namespace

std::vector<double> column_means(const Points& points, Ranks& ranks) {
  return average(points, ranks, [](double value, std::size_t) { return value; });
}

std::vector<double> column_scales(const Points& points, const Survey& survey, Ranks& ranks) {
  const std::vector<double> means = column_means(points, ranks);
  // Deviations are squared in a power of two near the column's span, lest they underflow.
  std::vector<double> units;
  units.reserve(survey.columns.size());
  for (const Extent& column : survey.columns) {
    units.push_back(
        std::ldexp(1, -std::ilogb(std::max(column.greatest - column.least, 0x1p-1000))));
  }
  std::vector<double> scales = average(points, ranks, [&](double value, std::size_t j) {
    const double deviation = (value - means[j]) * units[j];
    return deviation * deviation;
  });
  for (std::size_t j = 0; j < scales.size(); ++j) {
    scales[j] = scales[j] == 0 ? 1 : units[j] / std::sqrt(scales[j]);
  }
  return scales;
}

}  // namespace kmeans
