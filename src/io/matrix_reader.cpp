#include "io/matrix_reader.hpp"

#include <fmt/format.h>

#include <cmath>

#include "io/column_selection.hpp"
#include "io/input_file.hpp"
#include "kmeans/error.hpp"
#include "kmeans/options.hpp"

namespace kmeans {

NamedMatrix read_matrix(const std::string& path, std::span<const std::string> names) {
  const std::unique_ptr<RowSource> source = open_rows(path, {});
  const Layout& layout = source->layout();
  const std::string name = display_name(path);
  std::vector<std::size_t> columns;
  if (!layout.names.empty()) columns = find_columns(layout, names);
  if (columns.empty()) {
    for (std::size_t c = 0; c < layout.width; ++c) {
      // Centroids have a column of ids or dates only if it was asked for.
      const Content content = layout.content(c);
      if (content == Content::numbers || content == Content::identifiers ||
          content == Content::dates) {
        columns.push_back(c);
      }
    }
  }
  if (columns.empty()) throw Error(name + ": has no rows of numbers");
  source->select(columns, {});

  NamedMatrix result = {Matrix(0, columns.size()), {}};
  if (!layout.names.empty()) {
    for (const std::size_t c : columns) result.names.push_back(layout.names[c]);
  }
  constexpr std::size_t block_values = std::size_t{1} << 20;
  Rows block(Element::float64, 0, columns.size());
  for (std::size_t first = 0;
       source->read(first, divide_up(block_values, columns.size()), block) > 0; block.resize(0)) {
    const std::span values(reinterpret_cast<const double*>(block.row(0)),
                           block.count() * columns.size());
    for (std::size_t i = 0; i < values.size(); ++i) {
      if (std::abs(values[i]) <= max_magnitude) continue;
      throw Error(fmt::format("{}: {}, {}: a centroid needs a number within +-{} here, not {}",
                              name, source->place(first + i / columns.size()),
                              layout.describe(columns[i % columns.size()]), max_magnitude,
                              values[i]));
    }
    result.matrix.append(values);
    first += block.count();
    if (first > max_clusters) {
      throw Error(
          fmt::format("{}: has more rows than the limit of {} clusters", name, max_clusters));
    }
  }
  if (result.matrix.count() == 0) throw Error(name + ": has no rows");
  return result;
}

}  // namespace kmeans
