#include "cli/text.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "io/cells.hpp"

namespace kmeans {
namespace {

constexpr std::size_t label_width = 11;

/// In UTF-8 characters.
std::size_t width_of(std::string_view text) {
  return std::ranges::count_if(text, [](unsigned char byte) { return (byte & 0xc0) != 0x80; });
}

}  // namespace

std::string grouped(std::uint64_t count) {
  return count < 1000 ? std::to_string(count)
                      : fmt::format("{},{:03}", grouped(count / 1000), count % 1000);
}

std::string counted(std::uint64_t count, std::string_view noun) {
  return fmt::format("{} {}{}", grouped(count), noun, count == 1 ? "" : "s");
}

std::string rounded(double value) { return fmt::format("{:.7g}", value); }

std::string field(std::string_view label, std::string_view text) {
  return fmt::format("{:<{}}{}\n", label, label_width, printable(text));
}

std::string aligned(const std::vector<TextRow>& rows) {
  std::vector<std::size_t> widths;
  for (const TextRow& row : rows) {
    widths.resize(std::max(widths.size(), row.size()));
    for (std::size_t j = 0; j < row.size(); ++j) widths[j] = std::max(widths[j], width_of(row[j]));
  }
  std::string text;
  for (const TextRow& row : rows) {
    for (std::size_t j = 0; j < row.size(); ++j) {
      text.append(widths[j] - width_of(row[j]) + (j > 0 ? 2 : 0), ' ');
      text += printable(row[j]);
    }
    text += '\n';
  }
  return text;
}

}  // namespace kmeans
