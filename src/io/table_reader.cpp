// Tables of text: CSV and its many kin.
#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <cstring>

#include "core/threads.hpp"
#include "io/formats.hpp"
#include "io/table_parser.hpp"

namespace kmeans {
namespace {

/// Takes the page faults of the next `bytes` of reserved room, which would otherwise keep all other
/// threads waiting.
void touch_room(Buffer<std::byte>& buffer, std::size_t bytes) {
  constexpr std::size_t page = 4096;
  const std::size_t size = buffer.size();
  buffer.resize(std::min(buffer.capacity(), size + bytes));
  for (std::size_t i = size; i < buffer.size(); i += page) buffer[i] = {};
  buffer.resize(size);
}

/// Notices a last row that sums up the others.
class TotalsCheck {
 public:
  void add(const TablePiece& piece, std::size_t first_line) {
    if (piece.row_lines.empty()) return;
    const std::size_t dimensions = piece.sums.size();
    sums_.resize(dimensions);
    squares_.resize(dimensions);
    for (std::size_t i = 0; i < dimensions; ++i) {
      sums_[i] += piece.sums[i];
      squares_[i] += piece.squares[i];
    }
    rows_ += piece.row_lines.size();
    const double* const last = &piece.values[(piece.row_lines.size() - 1) * dimensions];
    last_.assign(last, last + dimensions);
    labelled_ = piece.last_row_says_total;
    line = first_line + piece.row_lines.back();
  }

  bool found() const {
    std::size_t summed = 0;
    std::size_t others = 0;
    for (std::size_t i = 0; i < last_.size(); ++i) {
      if (last_[i] == 0 || std::isnan(last_[i])) continue;
      // Totals are often rounded.
      const bool is_sum = std::abs(sums_[i] - 2 * last_[i]) <= 1e-5 * std::abs(last_[i]);
      ++(is_sum && !has_few_terms(i) ? summed : others);
    }
    // Among a few small numbers it happens by chance, as in 0, 1, 10, 11.
    const std::size_t least_rows = summed > 1 ? 6 : 20;
    return (labelled_ && rows_ > 1) || (summed > others && rows_ >= least_rows);
  }

  std::size_t line = 0;

 private:
  /// A lone duplicate among zeros is the sum of the rest, as is the last of a doubling series.
  bool has_few_terms(std::size_t i) const {
    // How many equal terms would give the same sum and sum of squares.
    const double terms = last_[i] * last_[i] / (squares_[i] - last_[i] * last_[i]);
    const bool whole = last_[i] == std::round(last_[i]);
    return terms < 3.5 && (whole || (terms > 0.5 && std::abs(terms - std::round(terms)) < 1e-3));
  }

  std::vector<double> sums_;
  std::vector<double> squares_;
  std::vector<double> last_;
  std::size_t rows_ = 0;
  bool labelled_ = false;
};

class TableSource : public RowSource {
 public:
  TableSource(const InputFile& file, TableOptions options)
      : file_(file), options_(std::move(options)), stream_(file) {
    form_ = read_form(file, stream_, options_);
    layout_ = form_.layout;
    next_line_ = form_.head_lines + 1;
  }

  void select(std::vector<std::size_t> columns, std::vector<std::size_t> unused) override {
    parser_.emplace(form_, options_, columns, unused);
  }

  std::size_t read(std::size_t first, std::size_t limit, Rows& rows) override {
    while (piece_ == nullptr || first >= first_row_ + piece_->row_lines.size()) {
      if (!next_piece(rows)) return 0;
    }
    const std::size_t skipped = first - first_row_;
    const std::size_t count = std::min(limit, piece_->row_lines.size() - skipped);
    rows.resize(rows.count() + count);
    std::memcpy(rows.row(rows.count() - count), &piece_->values[skipped * rows.dimensions],
                count * rows.row_bytes());
    return count;
  }

  std::string place(std::size_t row) const override {
    return fmt::format("line {}", first_line_ + piece_->row_lines[row - first_row_]);
  }

  std::size_t estimated_rows() const override {
    return static_cast<std::size_t>(double(stream_.estimated_bytes()) / form_.bytes_per_row);
  }

 private:
  /// Pieces that are parsed side by side.
  struct Wave {
    std::vector<TablePiece> pieces;
    std::size_t size = 0;
  };

  void fill(Wave& wave) {
    constexpr int pieces_a_thread = 16;
    wave.pieces.resize(std::min(pieces_a_thread * thread_count(), 256));
    std::size_t bytes = 0;
    for (wave.size = 0; wave.size < wave.pieces.size() && bytes < max_line_bytes && !read_all_;) {
      TablePiece& piece = wave.pieces[wave.size++];
      if (!stream_.read(form_.dialect, piece.text)) {
        piece.text.clear();
        piece.problem_line = 0;
        piece.problem = fmt::format(
            " is longer than the limit of {} MiB, or opens a quote that is "
            "not closed",
            max_line_bytes >> 20);
      }
      bytes += piece.text.size();
      piece.ends_file = stream_.exhausted();
      read_all_ = piece.ends_file || !piece.problem.empty();
    }
  }

  /// While the threads parse one wave, one reads the next and another prepares for the values.
  void next_wave(Rows& rows) {
    if (piece_ == nullptr) fill(waiting_);
    std::size_t last_rows = 0;
    for (std::size_t i = 0; i < parsed_.size; ++i) last_rows += parsed_.pieces[i].row_lines.size();
    std::swap(parsed_, waiting_);
    const std::size_t helpers = read_all_ ? 0 : 2;
    parallel_for(helpers + parsed_.size, [&](std::size_t task, std::size_t /*thread*/) {
      if (task >= helpers) return parser_->parse(parsed_.pieces[task - helpers]);
      task == 0 ? fill(waiting_) : touch_room(rows.bytes, last_rows * rows.row_bytes());
    });
    next_ = 0;
  }

  /// A piece's problem is thrown only after its rows were read, since one of them may be worse.
  bool next_piece(Rows& rows) {
    if (piece_ != nullptr) {
      if (!piece_->problem.empty()) {
        file_.fail(fmt::format("line {}{}", first_line_ + piece_->problem_line, piece_->problem));
      }
      if (piece_->ends_file) return false;
      first_row_ += piece_->row_lines.size();
    }
    if (next_ == parsed_.size) next_wave(rows);
    piece_ = &parsed_.pieces[next_++];
    first_line_ = next_line_;
    next_line_ += piece_->lines;
    note_empty_rows();
    totals_.add(*piece_, first_line_);
    if (piece_->ends_file && piece_->problem.empty() && totals_.found()) {
      file_.fail(
          fmt::format("line {} looks like a row of totals; delete it or start it with #, or "
                      "if it is data, move it up",
                      totals_.line));
    }
    return true;
  }

  /// In a spreadsheet they are rows, so the labels would not line up with it.
  void note_empty_rows() {
    if (empty_row_line_ == 0 && piece_->empty_row_line) {
      empty_row_line_ = first_line_ + *piece_->empty_row_line;
    }
    if (empty_row_line_ == 0 || piece_->row_lines.empty() ||
        first_line_ + piece_->row_lines.back() < empty_row_line_) {
      return;
    }
    layout_.notes.push_back(
        fmt::format("{}: lines of bare separators, such as line {}, are not rows and get no label; "
                    "--write-table puts each label beside its row",
                    file_.name(), empty_row_line_));
    empty_row_line_ = SIZE_MAX;
  }

  InputFile file_;
  TableOptions options_;
  TextStream stream_;
  TableForm form_;
  std::optional<TableParser> parser_;

  Wave parsed_;
  Wave waiting_;
  bool read_all_ = false;
  /// The piece being handed out, the numbers of its first row and line, and the piece after it.
  const TablePiece* piece_ = nullptr;
  std::size_t first_row_ = 0;
  std::size_t first_line_ = 0;
  std::size_t next_ = 0;
  std::size_t next_line_ = 0;

  TotalsCheck totals_;
  /// 0 until there is one, and beyond every line once it is noted.
  std::size_t empty_row_line_ = 0;
};

}  // namespace

std::unique_ptr<RowSource> open_table(const InputFile& file, const TableOptions& options) {
  return std::make_unique<TableSource>(file, options);
}

}  // namespace kmeans
