#pragma once

#include "cli/input.hpp"

namespace kmeans {

/// Tells of values that are likely to spoil the clusters: a marker for missing values that was not
/// declared and, unless `scaled`, a column that drowns the others. All ranks call it.
void note_values(Context& context, RowsView shard, const InputFacts& facts, bool scaled);

}  // namespace kmeans
