// Plain text for a reader.
#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace kmeans {

inline constexpr std::size_t screen_width = 100;

/// "1,234,567".
std::string grouped(std::uint64_t count);

/// "1 row" or "2,000 rows".
std::string counted(std::uint64_t count, std::string_view noun);

/// Seven significant digits.
std::string rounded(double value);

/// One line of a summary.
std::string field(std::string_view label, std::string_view text);

using TextRow = std::vector<std::string>;

/// Right-aligned columns.
std::string aligned(const std::vector<TextRow>& rows);

}  // namespace kmeans
