#pragma once

#include <cstddef>
#include <memory>
#include <string>

#include "io/row_source.hpp"

namespace kmeans {

/// A file with one weight for each input row. Throws `Error`.
class WeightsFile {
 public:
  explicit WeightsFile(const std::string& path);

  /// `row` never goes back.
  double weight(std::size_t row);

  /// Checks that there are exactly this many, none of which was passed yet.
  void expect(std::size_t rows);

 private:
  bool reach(std::size_t row);

  std::string name_;
  std::unique_ptr<RowSource> source_;
  Rows block_ = Rows(Element::float64, 0, 1);
  std::size_t block_first_ = 0;
};

}  // namespace kmeans
