#include "io/records.hpp"

#include <algorithm>
#include <cstring>

#include "io/cells.hpp"
#include "kmeans/options.hpp"

namespace kmeans {
namespace {

/// `end` if there is none.
const char* find(const char* begin, const char* end, char wanted) {
  const void* found = std::memchr(begin, wanted, end - begin);
  return found == nullptr ? end : static_cast<const char*>(found);
}

}  // namespace

std::string Field::unescaped() const {
  std::string plain;
  for (std::size_t i = 0; i < text.size(); ++i) {
    plain += text[i];
    if (quoted && text[i] == '"') ++i;
  }
  return plain;
}

std::size_t Record::filled() const {
  std::size_t count = fields.size();
  while (count > 0 && fields[count - 1].text.empty()) --count;
  return count;
}

const char* RecordScanner::line_end() const {
  // In short stretches, because a file may have only one of the two kinds.
  for (const char* from = at;;) {
    const char* const to = from + std::min<std::ptrdiff_t>(end - from, 512);
    from = find(from, find(from, to, '\n'), '\r');
    if (from != to) return from;
  }
}

bool RecordScanner::at_comment() const {
  // MATLAB and Octave write comments with %, but in a CSV file that starts a name.
  if (*at == '%') return dialect_.separator == ' ';
  if (*at != '#' || !dialect_.comments) return false;
  const std::string_view rest(at, end - at);
  const auto spreadsheet_errors = {"#N/A", "#DIV/0!", "#VALUE!", "#REF!", "#NAME?", "#NUM!"};
  return std::none_of(spreadsheet_errors.begin(), spreadsheet_errors.end(),
                      [&](const char* error) { return rest.starts_with(error); });
}

void RecordScanner::skip_unquoted() {
  const char separator = dialect_.separator;
  const char other = separator == ' ' ? '\t' : separator;
  const char* stop = at;
  while (*stop != separator && *stop != other && !is_line_end(*stop)) ++stop;
  at = stop;
}

Field RecordScanner::read_field() {
  const char* const start = at;
  if (*at == '"') {
    const std::size_t first_line = line;
    for (++at; at != end && (at[0] != '"' || at[1] == '"');) {
      if (is_line_end(*at)) {
        skip_line_end();
      } else {
        at += *at == '"' ? 2 : 1;
      }
    }
    if (at == end) {
      open_quote = true;
      --at;
      return {};
    }
    const char* const after = ++at;
    skip_unquoted();
    if (trim({after, at}).empty()) return {trim({start + 1, after - 1}), true};
    open_quote |= line != first_line;
  }
  skip_unquoted();
  return {trim({start, at}), false};
}

void RecordScanner::read(Record& record) {
  const char* const start = at;
  record.fields.clear();
  record.line = line;
  open_quote = false;
  skip_blanks();
  if (at_comment()) {
    at = line_end();
    record.kind = Record::Kind::comment;
  } else {
    do {
      const Field field = read_field();
      if (record.fields.size() <= max_dimensions) {
        record.fields.push_back(field);
      } else if (!field.text.empty()) {
        record.fields.back() = field;
      }
    } while (skip_separator());
    // A table of one column has no other way to write a missing value than "".
    const bool empty =
        record.filled() == 0 && !(record.fields.size() == 1 && record.fields[0].quoted);
    record.kind = open_quote ? Record::Kind::open_quote
                  : empty    ? Record::Kind::empty
                             : Record::Kind::row;
  }
  record.text = {start, at};
  skip_line_end();
}

void RecordScanner::skip() {
  skip_blanks();
  const char* stop = line_end();
  // Only the fields up to the line's last quote can move the end of the record.
  for (bool more = !at_comment(); more;) {
    const char* const quote = find(at, stop, '"');
    if (quote == stop) break;
    while (more && at <= quote) {
      read_field();
      more = skip_separator();
    }
    if (at > stop) stop = line_end();
  }
  at = stop;
  skip_line_end();
}

}  // namespace kmeans
