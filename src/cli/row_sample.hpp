#pragma once

#include <span>

#include "kmeans/kmeans.hpp"

namespace kmeans {

inline constexpr const char* sample_file_name = "sample.csv";

/// Enough rows to draw a picture from, spread over the input, each followed by its label. They
/// are the same however the rows are dealt to the ranks, which call it together.
Matrix sample_rows(const RowsView& rows, std::span<const Label> labels, const Model& model,
                   Ranks& ranks);

}  // namespace kmeans
