#include "cluster/matching.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "core/distance.hpp"
#include "kmeans/kmeans.hpp"

namespace kmeans {
namespace {

constexpr std::size_t nobody = -1;

/// For each point, the nearest of `targets`.
std::vector<Label> nearest(const Matrix& points, const Matrix& targets) {
  return Predictor(Model{.centroids = targets}).label({points.view()}).labels;
}

/// The Hungarian method by shortest augmenting paths, with distances taken as they are needed.
/// Each column has a price, 0 while it is free. Invariant: every paired row has a column of the
/// least distance plus price, which makes the pairing optimal for the rows paired so far.
class Hungarian {
 public:
  Hungarian(const Matrix& rows, const Matrix& columns)
      : rows_(rows),
        columns_(columns),
        column_of_(rows.count(), nobody),
        row_of_(columns.count(), nobody),
        prices_(columns.count()) {
    // A contested column goes to the closest row, which most likely keeps it.
    const std::vector<Label> wanted = nearest(rows, columns);
    for (std::size_t row = 0; row < wanted.size(); ++row) {
      std::size_t& holder = row_of_[wanted[row]];
      if (holder == nobody || distance(row, wanted[row]) < distance(holder, wanted[row])) {
        holder = row;
      }
    }
    for (std::size_t column = 0; column < row_of_.size(); ++column) {
      if (row_of_[column] != nobody) column_of_[row_of_[column]] = column;
    }
  }

  std::optional<std::vector<Match>> solve(double budget) {
    for (std::size_t row = 0; row < column_of_.size(); ++row) {
      if (column_of_[row] == nobody && !augment(row, budget)) return std::nullopt;
    }
    std::vector<Match> pairs(column_of_.size());
    for (std::size_t row = 0; row < pairs.size(); ++row) {
      pairs[row] = {row, column_of_[row], distance(row, column_of_[row])};
    }
    return pairs;
  }

 private:
  double distance(std::size_t row, std::size_t column) const {
    return std::sqrt(canonical_distance(rows_[row], columns_[column]));
  }

  /// Pairs `start` by Dijkstra's search for a free column. False if the budget runs out.
  bool augment(std::size_t start, double& budget) {
    std::vector<double> reach(row_of_.size(), INFINITY);
    std::vector<std::size_t> reached_from(row_of_.size());
    // Columns before `settled` have their final reach.
    std::vector<std::size_t> order(row_of_.size());
    std::iota(order.begin(), order.end(), 0);
    std::size_t settled = 0;
    std::size_t column = nobody;
    for (std::size_t row = start; row != nobody; row = row_of_[column]) {
      budget -=
          static_cast<double>((order.size() - settled) * (rows_.dimensions + canonical_lanes));
      if (budget < 0) return false;
      const double base =
          row == start ? 0 : reach[column] - distance(row, column) - prices_[column];
      std::size_t best = settled;
      for (std::size_t i = settled; i < order.size(); ++i) {
        const std::size_t next = order[i];
        if (const double way = base + distance(row, next) + prices_[next]; way < reach[next]) {
          reach[next] = way;
          reached_from[next] = row;
        }
        const double least = reach[order[best]];
        if (reach[next] < least || (reach[next] == least && row_of_[next] == nobody)) best = i;
      }
      std::swap(order[settled], order[best]);
      column = order[settled++];
    }
    for (std::size_t i = 0; i < settled; ++i) prices_[order[i]] += reach[column] - reach[order[i]];
    while (column != nobody) {
      row_of_[column] = reached_from[column];
      std::swap(column, column_of_[row_of_[column]]);
    }
    return true;
  }

  const Matrix& rows_;
  const Matrix& columns_;
  std::vector<std::size_t> column_of_;
  std::vector<std::size_t> row_of_;
  std::vector<double> prices_;
};

std::size_t orphans(const Matrix& points, const Matrix& targets) {
  std::vector<bool> chosen(targets.count());
  for (const Label target : nearest(points, targets)) chosen[target] = true;
  return std::count(chosen.begin(), chosen.end(), false);
}

}  // namespace

std::optional<std::vector<Match>> pair_up(const Matrix& a, const Matrix& b, double budget) {
  if (a.count() <= b.count()) return Hungarian(a, b).solve(budget);
  auto pairs = Hungarian(b, a).solve(budget);
  if (!pairs) return pairs;
  for (Match& pair : *pairs) std::swap(pair.a, pair.b);
  std::sort(pairs->begin(), pairs->end(), [](const Match& x, const Match& y) { return x.a < y.a; });
  return pairs;
}

double max_distance(const std::vector<Match>& pairs) {
  double most = 0;
  for (const Match& pair : pairs) most = std::max(most, pair.distance);
  return most;
}

std::size_t centroid_index(const Matrix& a, const Matrix& b) {
  return std::max(orphans(a, b), orphans(b, a));
}

}  // namespace kmeans
