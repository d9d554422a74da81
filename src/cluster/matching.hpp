// Comparing two sets of centroids, whose order means nothing.
#pragma once

#include <cstddef>
#include <limits>
#include <optional>
#include <vector>

#include "kmeans/matrix.hpp"

namespace kmeans {

struct Match {
  std::size_t a = 0;
  std::size_t b = 0;
  double distance = 0;
};

/// Gives each centroid of the smaller set its own partner in the other, with the least sum of
/// Euclidean distances; in the order of `a`. Sets that nearly agree take one nearest-neighbour
/// search. Others can take time cubic in k: past `budget` coordinates read, it gives up.
std::optional<std::vector<Match>> pair_up(const Matrix& a, const Matrix& b,
                                          double budget = std::numeric_limits<double>::infinity());

double max_distance(const std::vector<Match>& pairs);

/// Fränti's centroid index: the centroids of one set that are nearest to none of the other, in
/// whichever direction gives more. 0 if the sets have the same structure.
std::size_t centroid_index(const Matrix& a, const Matrix& b);

}  // namespace kmeans
