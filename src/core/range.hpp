#pragma once

#include <algorithm>
#include <cstddef>

namespace kmeans {

struct Range {
  std::size_t begin = 0;
  std::size_t end = 0;
  std::size_t size() const { return end - begin; }
};

/// Part `index` of `count` items in `parts` contiguous parts, the first `count % parts` one longer.
constexpr Range part_of(std::size_t count, std::size_t parts, std::size_t index) {
  const auto start = [&](std::size_t i) {
    return i * (count / parts) + std::min(i, count % parts);
  };
  return {start(index), start(index + 1)};
}

}  // namespace kmeans
