#include "io/data_set.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cstring>
#include <filesystem>
#include <numeric>

#include "io/cells.hpp"
#include "io/input_file.hpp"
#include "kmeans/error.hpp"

namespace kmeans {
namespace {

/// Read and screened at a time: little enough to be still in the cache.
constexpr std::size_t block_bytes = std::size_t{16} << 20;

bool is_blank(const Layout& layout) {
  const auto holds_nothing = [](Content content) { return content == Content::nothing; };
  return layout.width == 0 || layout.rows == 0 ||
         (layout.is_table() &&
          std::all_of(layout.contents.begin(), layout.contents.end(), holds_nothing));
}

/// Moves the last value of each of `rows` to the batch's weights, and the others to its rows.
void split_weights(Rows& rows, Batch& batch) {
  const std::size_t start = batch.rows.count();
  const std::size_t count = rows.count();
  batch.rows.resize(start + count);
  with_element_type(rows.element, [&]<class T>(T) {
    for (std::size_t i = 0; i < count; ++i) {
      const T* const row = reinterpret_cast<const T*>(rows.row(i));
      std::memcpy(batch.rows.row(start + i), row, batch.rows.row_bytes());
      batch.weights.push_back(static_cast<double>(row[batch.rows.dimensions]));
    }
  });
}

}  // namespace

std::vector<std::size_t> align_columns(const Layout& first, const std::string& first_path,
                                       const Layout& layout, const std::string& path) {
  if (layout.width != first.width) {
    throw Error(
        fmt::format("{}: has {} column{}, but {} has {}; all files must have the same, "
                    "so if one is not data, name only the others, as in shards/*.npy",
                    display_name(path), layout.width, layout.width == 1 ? "" : "s",
                    display_name(first_path), first.width));
  }
  std::vector<std::size_t> columns(first.width);
  std::iota(columns.begin(), columns.end(), 0);
  if (first.names.empty() || layout.names.empty() || first.names == layout.names) return columns;
  columns = find_columns(layout, first.names);
  if (columns.empty()) {
    const auto [theirs, ours] =
        std::mismatch(first.names.begin(), first.names.end(), layout.names.begin());
    throw Error(
        fmt::format("{}: has a column {} where {} has {}; all files must have the same names",
                    display_name(path), quote(*ours), display_name(first_path), quote(*theirs)));
  }
  return columns;
}

DataSet::DataSet(InputOptions options, std::vector<std::string> files)
    : options_(std::move(options)), files_(std::move(files)) {
  for (std::size_t file = 0; file < files_.size(); ++file) {
    leading_file_ = file;
    leading_source_ = open_rows(files_[file], options_);
    if (!is_blank(leading_source_->layout())) break;
  }
  layout_ = leading_source_->layout();
  leading_rows_ = leading_source_->estimated_rows();
  const std::string name = display_name(files_[leading_file_]);
  if (is_blank(layout_)) {
    // What stands in the way of the first row, if anything does, is the better message.
    Rows first(Element::float64, 0, 1);
    if (layout_.width > 0) leading_source_->select({0}, {});
    if (layout_.width == 0 || leading_source_->read(0, 1, first) == 0) {
      throw Error(name +
                  (files_.size() == 1 ? ": has no rows" : ": has no rows, nor has any other"));
    }
    leading_source_ = nullptr;
  }
  try {
    selection_ = select_columns(layout_, options_);
  } catch (const Error& problem) {
    throw Error(name + ": " + problem.what());
  }
  screen_.emplace(options_, selection_.columns.size(), selection_.weights.has_value());
  if (weighted() && !selection_.weights) weights_.emplace(options_.weights);
}

std::size_t DataSet::estimated_rows() const {
  const auto size = [](const std::string& path) {
    std::error_code unknown;
    const std::uintmax_t bytes = std::filesystem::file_size(path, unknown);
    return unknown ? 0.0 : double(bytes);
  };
  if (files_.size() == 1) return leading_rows_;
  double bytes = 0;
  for (const std::string& path : files_) bytes += size(path);
  return static_cast<std::size_t>(double(leading_rows_) * bytes /
                                  std::max(1.0, size(files_[leading_file_])));
}

DataSet::Open DataSet::open(std::size_t file) {
  Open opened = {file, nullptr, {}};
  if (file == leading_file_) opened.source = std::move(leading_source_);
  if (!opened.source) opened.source = open_rows(files_[file], options_);
  const Layout& layout = opened.source->layout();
  if (layout.width == 0) return opened;
  const std::vector<std::size_t> aligned =
      align_columns(layout_, files_[leading_file_], layout, files_[file]);
  for (const std::size_t column : selection_.columns) opened.columns.push_back(aligned[column]);
  if (selection_.weights) opened.columns.push_back(aligned[*selection_.weights]);
  std::vector<std::size_t> unused;
  for (const std::size_t column : selection_.skipped) {
    const Content here = layout.content(aligned[column]);
    const Content first = layout_.content(column);
    if (first == Content::nothing || (first == Content::text && here == Content::numbers)) {
      unused.push_back(aligned[column]);
    }
  }
  opened.source->select(opened.columns, unused);
  return opened;
}

void DataSet::keep_notes(const RowSource& source) {
  // A thousand shards would each say the same.
  constexpr std::size_t most = 4;
  for (const std::string& note : source.layout().notes) {
    if (notes_.size() < most && std::count(notes_.begin(), notes_.end(), note) == 0) {
      notes_.push_back(note);
    }
  }
}

std::size_t DataSet::read_screened(Open& from, std::size_t first, std::size_t limit, Rows& rows,
                                   std::vector<std::size_t>& dropped) {
  RowSource& source = *from.source;
  if (from.columns.empty()) return 0;
  const std::size_t start = rows.count();
  const std::size_t count =
      source.read(first, std::min(limit, divide_up(block_bytes, rows.row_bytes())), rows);
  keep_notes(source);
  dropped = screen_->screen(rows, start, source.layout().element, [&](auto row, auto column) {
    std::string place = display_name(files_[from.file]) + ": " + source.place(first + row);
    if (column == RowScreen::no_column) return place;
    return place + ", " + source.layout().describe(from.columns[column]);
  });
  return count;
}

DataSet::Survey DataSet::survey(std::size_t file, bool find_dropped) {
  Open opened = open(file);
  const Layout& layout = opened.source->layout();
  keep_notes(*opened.source);
  Survey found;
  if (opened.columns.empty() || layout.rows == 0) return found;
  found.element = layout.element;
  if (layout.rows && !(find_dropped && options_.missing == Missing::drop)) {
    found.rows = *layout.rows;
    return found;
  }
  Rows block(layout.element, 0, opened.columns.size());
  std::vector<std::size_t> dropped;
  while (const std::size_t count = read_screened(opened, found.rows, SIZE_MAX, block, dropped)) {
    for (const std::size_t row : dropped) found.dropped.push_back(found.rows + row);
    found.rows += count;
    block.resize(0);
  }
  return found;
}

void DataSet::adopt(const std::vector<std::size_t>& rows, const std::vector<Element>& elements) {
  starts_.resize(rows.size() + 1);
  std::partial_sum(rows.begin(), rows.end(), starts_.begin() + 1);
  surveyed_ = true;
  element_ = *std::max_element(elements.begin(), elements.end());
  bool bytes = false;
  for (std::size_t i = 0; i < rows.size(); ++i)
    bytes |= rows[i] > 0 && elements[i] == Element::uint8;
  if (bytes && (element_ == Element::float16 || screen_->makes_gaps())) {
    element_ = std::max(element_, Element::float32);
  }
}

Batch DataSet::new_batch() const { return {Rows(element_, 0, selection_.columns.size()), {}, {}}; }

void DataSet::seek(std::size_t row) {
  position_ = row;
  file_ = std::upper_bound(starts_.begin(), starts_.end(), row) - starts_.begin() - 1;
}

std::size_t DataSet::read(std::size_t limit, Batch& batch) {
  while (file_ < files_.size()) {
    if (!current_.source || current_.file != file_) current_ = open(file_);
    if (current_.source->layout().element > element_ && current_.source->layout().rows != 0 &&
        !current_.columns.empty()) {
      refuse_changed(files_[file_]);
    }
    Rows with_weights(element_, 0, batch.rows.dimensions + 1);
    std::vector<std::size_t> dropped;
    const std::size_t count =
        read_screened(current_, position_ - starts_[file_], limit,
                      selection_.weights ? with_weights : batch.rows, dropped);
    if (count == 0) {
      if (!surveyed_) starts_.push_back(position_);
      if (starts_[file_ + 1] != position_) {
        refuse_changed(files_[file_]);
      }
      ++file_;
      continue;
    }
    if (selection_.weights) split_weights(with_weights, batch);
    auto next_dropped = dropped.begin();
    for (std::size_t i = 0; weights_ && i < count; ++i) {
      if (next_dropped != dropped.end() && *next_dropped == i) {
        ++next_dropped;
      } else {
        batch.weights.push_back(weights_->weight(position_ + i));
      }
    }
    for (const std::size_t row : dropped) batch.dropped.push_back(position_ + row);
    position_ += count;
    return count;
  }
  return 0;
}

void DataSet::read_kept(std::size_t count, Batch& batch) {
  for (const std::size_t end = batch.rows.count() + count; batch.rows.count() < end;) {
    if (read(end - batch.rows.count(), batch) == 0) {
      refuse_changed(files_.back());
    }
    batch.dropped.clear();
  }
}

void DataSet::check_weights() const {
  if (weights_) WeightsFile(options_.weights).expect(starts_.back());
}

}  // namespace kmeans
