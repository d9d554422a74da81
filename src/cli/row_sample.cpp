#include "cli/row_sample.hpp"

#include <algorithm>
#include <cmath>

#include "core/collectives.hpp"
#include "core/random.hpp"
#include "core/range.hpp"
#include "core/rows.hpp"

namespace kmeans {

Matrix sample_rows(const RowsView& rows, std::span<const Label> labels, const Model& model,
                   Ranks& ranks) {
  constexpr std::size_t most_rows = 5000;
  constexpr std::size_t most_values = 500'000;
  const Placement placement = place(rows.count, ranks);
  const std::size_t first = placement.first;
  const std::size_t total = placement.total;
  const std::size_t wanted = std::min({total, most_rows, divide_up(most_values, rows.dimensions)});

  std::vector<double> mine;
  for (std::size_t i = 0; i < wanted; ++i) {
    // Any row of each stretch: a fixed stride could fall in step with the data.
    const Range stretch = part_of(total, wanted, i);
    const std::size_t row = stretch.begin + mix(i) % stretch.size();
    if (row < first || row >= first + rows.count) continue;
    with_element_type(rows.element, [&]<class T>(T) {
      const T* values = reinterpret_cast<const T*>(rows.row(row - first));
      for (std::size_t j = 0; j < rows.dimensions; ++j) {
        const auto value = static_cast<double>(values[j]);
        mine.push_back(std::isnan(value) ? model.fills[j] : value);
      }
    });
    mine.push_back(labels[row - first]);
  }
  Matrix sample(0, rows.dimensions + 1);
  sample.values = all_gather(ranks, mine);
  return sample;
}

}  // namespace kmeans
