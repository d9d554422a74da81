#include "io/weights_file.hpp"

#include <fmt/format.h>

#include "io/input_file.hpp"
#include "io/row_screen.hpp"
#include "kmeans/error.hpp"

namespace kmeans {

WeightsFile::WeightsFile(const std::string& path)
    : name_(display_name(path)), source_(open_rows(path, {})) {
  const Layout& layout = source_->layout();
  std::vector<std::size_t> numeric;
  for (std::size_t c = 0; c < layout.width; ++c) {
    if (layout.content(c) == Content::numbers || layout.width == 1) numeric.push_back(c);
  }
  if (numeric.size() != 1) {
    throw Error(fmt::format("{}: has {} numeric columns; a file of weights needs exactly one",
                            name_, numeric.size()));
  }
  source_->select(numeric, {});
}

bool WeightsFile::reach(std::size_t row) {
  if (row < block_first_ + block_.count()) return true;
  constexpr std::size_t block_rows = 1 << 14;
  block_.resize(0);
  block_first_ = row;
  return source_->read(row, block_rows, block_) > 0;
}

double WeightsFile::weight(std::size_t row) {
  if (!reach(row)) {
    throw Error(fmt::format("{}: has no weight for row {}; it needs one for each input row", name_,
                            row + 1));
  }
  const double value = *reinterpret_cast<const double*>(block_.row(row - block_first_));
  if (const std::string problem = weight_problem(value); !problem.empty()) {
    throw Error(fmt::format("{}: {}: {}", name_, source_->place(row), problem));
  }
  return value;
}

void WeightsFile::expect(std::size_t rows) {
  const bool too_few = rows > 0 && !reach(rows - 1);
  if (too_few || reach(rows)) {
    throw Error(fmt::format("{}: has {} weights than the input's {} rows; it needs one for each",
                            name_, too_few ? "fewer" : "more", rows));
  }
}

}  // namespace kmeans
