// The steps that loading, streaming and the dry run share. All ranks make the same calls.
#pragma once

#include <cstddef>
#include <functional>
#include <optional>
#include <vector>

#include "cli/input.hpp"
#include "core/range.hpp"
#include "io/data_set.hpp"

namespace kmeans {

class OpenInput {
 public:
  /// Opens the files on the root, or under `Io::parallel` on every rank, and chooses the columns.
  OpenInput(Context& context, const Input& input);

  /// Counts each file's rows, and settles the element type. The kept rows are known only if
  /// `find_dropped` is set, which takes a pass over the data under --missing drop.
  void survey(bool find_dropped);

  /// Completes the facts after a survey, or once the root has read all rows. The argument is the
  /// root's.
  void conclude(std::size_t dropped_rows);

  /// With no rows yet.
  Batch new_batch() const;

  /// What the user should know of how the files were read, and of the dropped rows.
  void print_notes();

  /// Every rank reads its own rows.
  const bool parallel;
  /// Only on the ranks that read.
  std::optional<DataSet> data;
  InputFacts facts;
  /// The input rows that the survey found to be dropped, on the ranks that read.
  std::vector<std::size_t> dropped;

 private:
  Context& context_;
  const Input& input_;
};

/// Gives each rank the next `count` of the root's rows and weights, and appends them to its `to`.
void deal(Job& job, const Batch& from, std::size_t count, bool weighted, Batch& to);

}  // namespace kmeans
