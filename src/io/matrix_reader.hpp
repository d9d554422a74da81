#pragma once

#include <span>
#include <string>
#include <vector>

#include "kmeans/matrix.hpp"

namespace kmeans {

struct NamedMatrix {
  Matrix matrix;
  /// Empty if the file has no header.
  std::vector<std::string> names;
};

/// The numeric columns of a small file, such as centroids. If its header has all of `names`, those
/// columns are read, in that order. Throws `Error`.
NamedMatrix read_matrix(const std::string& path, std::span<const std::string> names = {});

}  // namespace kmeans
