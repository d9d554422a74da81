#pragma once

#include <memory>
#include <span>

#include "io/input_options.hpp"
#include "io/output_file.hpp"
#include "kmeans/kmeans.hpp"

namespace kmeans {

/// Copies the input, which it reads again, to a CSV file with a `cluster` column. Throws `Error`.
class LabelledTable {
 public:
  LabelledTable(const InputOptions& input, OutputFile& file);
  ~LabelledTable();

  /// The labels of the next input rows, dropped ones included.
  void write(std::span<const Label> labels);

  /// After the last label. The file is the caller's to commit.
  void finish();

 private:
  struct State;
  std::unique_ptr<State> state_;
};

}  // namespace kmeans
