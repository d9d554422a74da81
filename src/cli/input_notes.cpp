#include "cli/input_notes.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <map>
#include <numeric>

#include "core/collectives.hpp"
#include "core/random.hpp"
#include "io/cells.hpp"

namespace kmeans {
namespace {

/// One row from each stretch of the input, at a random place in it: a fixed stride could keep in
/// step with the data. The same on any ranks.
std::vector<double> sample_of(Job& job, RowsView shard, std::size_t sample_values) {
  const std::vector<std::size_t> counts = all_gather<std::size_t>(job, {shard.count});
  const std::size_t first =
      std::accumulate(counts.begin(), counts.begin() + job.rank(), std::size_t{0});
  const std::size_t total = std::accumulate(counts.begin(), counts.end(), std::size_t{0});
  const std::size_t stride =
      divide_up(total, std::max<std::size_t>(sample_values / shard.dimensions, 16));
  std::vector<double> values;
  with_element_type(shard.element, [&]<class T>(T) {
    for (std::size_t start = first / stride * stride; start < first + shard.count;
         start += stride) {
      const std::size_t row = start + mix(start) % stride;
      if (row < first || row >= first + shard.count) continue;
      const T* const stored = reinterpret_cast<const T*>(shard.row(row - first));
      for (std::size_t c = 0; c < shard.dimensions; ++c) values.push_back(double(stored[c]));
    }
  });
  return all_gather(job, values);
}

double variance_of(const std::vector<double>& values) {
  if (values.empty()) return 0;
  const double mean = std::accumulate(values.begin(), values.end(), 0.0) / double(values.size());
  double squares = 0;
  for (const double value : values) squares += (value - mean) * (value - mean);
  return squares / double(values.size());
}

/// Whether `extreme`, the least or greatest of `values`, repeats and lies further from the others
/// than they do from each other.
bool is_marker(double extreme, const std::vector<double>& values) {
  if (std::abs(extreme) < 9 || std::count(values.begin(), values.end(), extreme) < 2) return false;
  if (extreme != std::round(extreme) && std::abs(extreme) < 99) return false;
  std::vector<double> others = values;
  std::erase(others, extreme);
  if (others.empty()) return false;
  const auto [least, most] = std::minmax_element(others.begin(), others.end());
  const double gap = std::min(std::abs(extreme - *least), std::abs(extreme - *most));
  // A round negative number among values that are never negative needs no such distance.
  if (gap <= *most - *least && !(extreme <= -99 && *least >= 0)) return false;
  // Among a few levels, a distant one is just another level.
  std::sort(others.begin(), others.end());
  return std::unique(others.begin(), others.end()) - others.begin() >= 5;
}

}  // namespace

void note_values(Context& context, RowsView shard, const InputFacts& facts, bool scaled) {
  // So few values that the notes cost little beside the reading.
  const std::vector<double> sample = sample_of(context.job, shard, facts.table ? 1 << 16 : 1 << 13);
  if (!context.job.is_root()) return;
  const std::vector<std::string>& names = facts.columns.names;
  std::vector<double> variances;
  std::map<double, std::vector<std::string>> markers;
  std::vector<double> column;
  for (std::size_t c = 0; c < names.size(); ++c) {
    column.clear();
    for (std::size_t i = c; i < sample.size(); i += names.size()) {
      if (!std::isnan(sample[i])) column.push_back(sample[i]);
    }
    variances.push_back(variance_of(column));
    // Bytes are pixels or codes, in which 255 is an ordinary value.
    if (column.size() < 8 || shard.element == Element::uint8) continue;
    const auto [least, most] = std::minmax_element(column.begin(), column.end());
    for (const double extreme : {*least, *most}) {
      if (is_marker(extreme, column)) markers[extreme].push_back(names[c]);
    }
  }
  constexpr int most_notes = 3;
  int notes = 0;
  for (const auto& [marker, where] : markers) {
    if (++notes > most_notes) break;
    context.console.note(fmt::format(
        "{0} repeats far from the other values in {1}; if it marks a missing value, add "
        "--missing-value={0} and --missing drop or mean",
        marker, short_list(where)));
  }
  const auto widest = std::max_element(variances.begin(), variances.end());
  const double share = *widest / std::accumulate(variances.begin(), variances.end(), 0.0);
  if (!scaled && names.size() > 1 && share > 0.8) {
    context.console.note(fmt::format(
        "{} holds {:.0f}% of the variance, so it all but decides the clusters; if the columns have "
        "different units, add --standardize, or --exclude it",
        names[widest - variances.begin()], std::floor(100 * share)));
  }
}

}  // namespace kmeans
