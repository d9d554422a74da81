// From a piece of a table's text to numbers. Threads parse pieces side by side.
#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "core/buffer.hpp"
#include "io/table_form.hpp"

namespace kmeans {

/// Lines count from 0 at the start of the piece.
struct TablePiece {
  /// Whole records.
  Buffer<char> text;
  bool ends_file = false;

  /// The rows before the first problem, and the line of each.
  Buffer<double> values;
  std::vector<std::uint32_t> row_lines;
  std::size_t lines = 0;
  /// Of each column's values, and of their squares.
  std::vector<double> sums;
  std::vector<double> squares;
  bool last_row_says_total = false;
  /// The first line of nothing but separators.
  std::optional<std::size_t> empty_row_line;
  /// What follows "line N" in a message.
  std::string problem;
  std::size_t problem_line = 0;
};

class TableParser {
 public:
  /// `columns` and `unused` are as for `RowSource::select`.
  TableParser(const TableForm& form, const TableOptions& options,
              std::span<const std::size_t> columns, std::span<const std::size_t> unused);

  void parse(TablePiece& piece) const;

 private:
  static constexpr int skipped = -1;
  static constexpr int watched = -2;

  /// The common case, quickly. Returns false, with `scanner` anywhere, for every other.
  bool parse_plain(RecordScanner& scanner, double* row) const;

  /// These return the problem, if there is one.
  std::string parse_record(const Record& record, double* row) const;
  std::string judge_comment(const Record& comment) const;

  std::optional<double> value_of(std::string_view cell, std::size_t column) const;
  std::string explain_cell(const Record& record, std::size_t column) const;

  const TableForm& form_;
  const TableOptions& options_;
  /// For each column of the table: its place in a row of values, `skipped` or `watched`.
  std::vector<int> slots_;
  std::size_t dimensions_;
  /// Whether `parse_plain` can be trusted with this table.
  bool plain_;
};

}  // namespace kmeans
