// Cutting a table's text into records and fields.
#pragma once

#include <cstddef>
#include <string>
#include <string_view>
#include <vector>

namespace kmeans {

/// How a table is written.
struct Dialect {
  /// A space stands for any run of blanks.
  char separator = ',';
  /// Whether a line that starts with # is a comment.
  bool comments = true;
};

struct Field {
  /// Trimmed, and without the quotes around it.
  std::string_view text;
  bool quoted = false;

  /// With doubled quotes made single.
  std::string unescaped() const;
};

/// A line, or several if a quoted field has line breaks.
struct Record {
  enum class Kind { row, empty, comment, open_quote };

  Kind kind = Kind::empty;
  /// At most one more than any table has.
  std::vector<Field> fields;
  /// As written, without the line end.
  std::string_view text;
  /// Line ends before it in the scanned text.
  std::size_t line = 0;

  /// The number of fields, less the empty ones at the end.
  std::size_t filled() const;
  bool fits(std::size_t width) const { return fields.size() >= width && filled() <= width; }
};

/// What follows "line N" in the message for an `open_quote`.
inline constexpr const char* open_quote_problem =
    ": a quote opens here and is not closed; close it, or remove it";

constexpr bool is_line_end(char c) { return c == '\n' || c == '\r'; }

/// Reads text that ends in a line end, so that no loop needs another check for its end.
class RecordScanner {
 public:
  RecordScanner(std::string_view text, Dialect dialect)
      : at(text.data()), end(text.data() + text.size()), dialect_(dialect) {}

  bool done() const { return at == end; }

  void read(Record& record);

  /// Passes one record, more quickly.
  void skip();

  // The steps of `read`, for a parser that takes most fields without them.

  void skip_blanks() {
    while (*at == ' ' || (*at == '\t' && dialect_.separator != '\t')) ++at;
  }

  /// After a field: passes the separator and the blanks around it, or returns false.
  bool skip_separator() {
    if (dialect_.separator == ' ') {
      const char* const start = at;
      skip_blanks();
      return at != start && !is_line_end(*at);
    }
    if (*at != dialect_.separator) {
      skip_blanks();
      if (*at != dialect_.separator) return false;
    }
    ++at;
    skip_blanks();
    return true;
  }

  void skip_line_end() {
    at += at[0] == '\r' && at + 1 != end && at[1] == '\n' ? 2 : 1;
    ++line;
  }

  /// Stops at the separator or the line end.
  Field read_field();

  const char* at;
  const char* end;
  /// Line ends passed.
  std::size_t line = 0;
  /// A quote of this record is never closed, or only by what must be another field's quote.
  bool open_quote = false;

 private:
  bool at_comment() const;
  void skip_unquoted();
  const char* line_end() const;

  Dialect dialect_;
};

}  // namespace kmeans
