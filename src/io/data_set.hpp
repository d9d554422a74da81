#pragma once

#include <cstddef>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "io/batch.hpp"
#include "io/column_selection.hpp"
#include "io/row_screen.hpp"
#include "io/row_source.hpp"
#include "io/weights_file.hpp"

namespace kmeans {

/// For each column of `first`, the column of `layout` that continues it. Throws an `Error` that
/// names `path` and `first_path` if the two do not have the same columns.
std::vector<std::size_t> align_columns(const Layout& first, const std::string& first_path,
                                       const Layout& layout, const std::string& path);

/// The chosen columns of several files as one run of rows, which number from 0 at the start of the
/// first file, dropped ones included. Bad input throws `Error`.
class DataSet {
 public:
  struct Survey {
    std::size_t rows = 0;
    Element element = Element::uint8;
    /// From 0 at the start of this file.
    std::vector<std::size_t> dropped;
  };

  /// Chooses the columns by the first of `files` that has any rows.
  DataSet(InputOptions options, std::vector<std::string> files);

  const std::vector<std::string>& files() const { return files_; }
  const Layout& layout() const { return layout_; }
  const Selection& selection() const { return selection_; }
  bool weighted() const { return !options_.weights.empty(); }
  Element element() const { return element_; }

  /// Before any file was read to its end.
  std::size_t estimated_rows() const;

  /// Counts a file's rows: from its header if it has one and `find_dropped` is not set.
  Survey survey(std::size_t file, bool find_dropped);

  /// What the surveys of all files found. Until then, rows are read as float64 and only in order.
  void adopt(const std::vector<std::size_t>& rows, const std::vector<Element>& elements);

  /// With no rows yet.
  Batch new_batch() const;

  /// The next input row. It never goes back.
  void seek(std::size_t row);
  std::size_t position() const { return position_; }

  /// Adds at most `limit` of the next input rows to `batch` or to its dropped rows. Returns how
  /// many: 0 only at the end.
  std::size_t read(std::size_t limit, Batch& batch);

  /// Adds the next `count` kept rows, of which the survey said that they are there.
  void read_kept(std::size_t count, Batch& batch);

  /// Where each file starts, and then where the last ends: once surveyed, or read to the end.
  const std::vector<std::size_t>& starts() const { return starts_; }

  /// Once the rows are counted, checks that a file of weights has as many.
  void check_weights() const;

  /// For each chosen column and then the weights', the dropped rows in which it had a gap.
  const std::vector<std::int64_t>& gaps() const { return screen_->gaps; }

  /// On the files that were read so far.
  const std::vector<std::string>& notes() const { return notes_; }

 private:
  /// A file with its columns selected.
  struct Open {
    std::size_t file = 0;
    std::unique_ptr<RowSource> source;
    std::vector<std::size_t> columns;
  };

  Open open(std::size_t file);
  std::size_t read_screened(Open& from, std::size_t first, std::size_t limit, Rows& rows,
                            std::vector<std::size_t>& dropped);
  void keep_notes(const RowSource& source);

  InputOptions options_;
  std::vector<std::string> files_;
  /// The file that the columns were chosen by, kept open until it is read.
  std::size_t leading_file_ = 0;
  std::unique_ptr<RowSource> leading_source_;
  std::size_t leading_rows_ = 0;
  Layout layout_;
  Selection selection_;
  std::optional<RowScreen> screen_;
  std::optional<WeightsFile> weights_;
  Element element_ = Element::float64;
  std::vector<std::string> notes_;

  std::vector<std::size_t> starts_ = {0};
  bool surveyed_ = false;
  std::size_t position_ = 0;
  std::size_t file_ = 0;
  Open current_;
};

}  // namespace kmeans
