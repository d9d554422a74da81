// Weighted column statistics over all ranks, from exact sums.
#pragma once

#include <vector>

#include "cluster/points.hpp"
#include "cluster/survey.hpp"

namespace kmeans {

/// The mean of the numbers in each column; NaN if it has none of positive weight.
std::vector<double> column_means(const Points& points, Ranks& ranks);

/// 1/sigma of each column (population); 1 for a constant column.
std::vector<double> column_scales(const Points& points, const Survey& survey, Ranks& ranks);

}  // namespace kmeans
