#pragma once

#include <vector>

#include "cluster/filter.hpp"
#include "cluster/pass.hpp"
#include "cluster/search.hpp"

namespace kmeans {

/// The vectorised search. With `prune` it also skips the rows whose bounds prove their label, and
/// the centroids that are too far from a row's last one.
class FilteredSearch final : public Search {
 public:
  FilteredSearch(const Points& points, bool prune);

  void reload() override;
  std::span<const Label> assign(const Matrix& centroids) override;
  std::vector<Label> neighbours(const Matrix& centroids) override;
  void measure(const Matrix& centroids, std::span<const Label> labels,
               const HitVisitor& visit) override;
  void closer(const Matrix& centroids, std::span<const double> distances,
              const HitVisitor& visit) override;

 private:
  /// Scoring one row against all centroids, in 32nds of a cycle or so.
  std::size_t row_cost() const;
  void orphan_rows(Label clusters);
  std::vector<Label> choose_scouts() const;
  std::vector<RowId> order_by_norm() const;
  void review(bool tried_nearby);

  const Points& points_;
  bool prune_;
  Filter filter_;
  Bounds bounds_;
  /// The bounds are those for the centroids that the filter holds.
  bool bounds_are_current_ = false;
  std::vector<Pass> passes_;  ///< one a thread
  /// The share of the centroids that the last pass scored a searched row against.
  double seen_share_ = 1;
  /// What the filter's doubt cost such a row, in canonical distances.
  double doubt_ = 0;
  /// While searching nearby does not pay, it is tried at growing intervals.
  int pause_ = 0;
  int interval_ = 1;
};

}  // namespace kmeans
