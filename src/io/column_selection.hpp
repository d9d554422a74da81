// Which columns of a file are clustered.
#pragma once

#include <cstddef>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "io/row_source.hpp"

namespace kmeans {

struct Selection {
  std::vector<std::size_t> columns;
  std::optional<std::size_t> weights;
  /// Left out for what they hold, without the user's asking.
  std::vector<std::size_t> skipped;
  /// A model's columns were not found by their names.
  bool by_position = false;
};

/// Throws an `Error` that does not name the file.
Selection select_columns(const Layout& layout, const InputOptions& options);

/// The columns with these names, in any letter case; none unless each has its own.
std::vector<std::size_t> find_columns(const Layout& layout, std::span<const std::string> names);

/// Such as "text".
std::string reason_to_skip(Content content);

}  // namespace kmeans
