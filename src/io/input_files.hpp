#pragma once

#include <span>
#include <string>
#include <vector>

namespace kmeans {

/// The files that `paths` stand for, in the order of their rows. Throws `Error`.
std::vector<std::string> list_files(std::span<const std::string> paths);

}  // namespace kmeans
