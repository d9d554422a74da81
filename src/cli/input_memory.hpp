// Refusing a job that cannot fit in memory, before it takes any.
#pragma once

#include <cstddef>
#include <string>

#include "cli/input.hpp"

namespace kmeans {

/// Such as "1.5 GB".
std::string in_units(double bytes);

/// What the busiest rank holds. Bytes are doubles, because a header may promise any number.
struct Footprint {
  std::size_t rows;
  double data;
  double total;

  Footprint(std::size_t all_rows, std::size_t dimensions, Element element, const LoadPlan& plan,
            std::size_t ranks);
};

/// Throws a `SharedError` on all ranks unless each has room to fit its share of `rows`.
void check_memory(Context& context, std::size_t rows, std::size_t dimensions, Element element,
                  const LoadPlan& plan);

/// Throws an `Error` if this process has no room for about this many bytes of parsed text.
void refuse_text_beyond_memory(std::size_t bytes);

}  // namespace kmeans
