// What a table's columns are called and what they hold.
#pragma once

#include <cstddef>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "io/row_source.hpp"
#include "io/table_sample.hpp"

namespace kmeans {

/// The header's names made fit for use: on one line, none empty and all different.
std::vector<std::string> usable_names(std::vector<std::string> names);

/// Of one column of `rows`. `name` is as written, and null if there is no header.
Content content_of(std::span<const SampleRow> rows, std::size_t column, const std::string* name);

/// Whether the column goes up by one from row to row.
bool counts_rows(std::span<const SampleRow> rows, std::size_t column);

}  // namespace kmeans
