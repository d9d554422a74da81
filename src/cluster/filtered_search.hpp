#pragma once

#include <vector>

#include "cluster/filter.hpp"
#include "cluster/search.hpp"
#include "cluster/tile_search.hpp"

namespace kmeans {

/// The vectorised search. With `prune` it also skips the rows whose bounds prove their label, and
/// the centroids that are too far from a row's last one.
class FilteredSearch final : public Search {
 public:
  FilteredSearch(const Points& points, bool prune);

  std::span<const Label> assign(const Matrix& centroids) override;
  std::vector<Label> neighbours(const Matrix& centroids) override;
  void measure(const Matrix& centroids, std::span<const Label> labels,
               const HitVisitor& visit) override;
  void closer(const Matrix& centroids, std::span<const double> distances,
              const HitVisitor& visit) override;

 private:
  /// Rows to visit, for one thread at a time. If `sorted`, rows of one label are together.
  struct Slice {
    std::span<const RowId> ids;
    bool sorted;
  };

  std::vector<Slice> plan(const Drift* drift);
  void sort_by_label(std::span<RowId> ids, RowId* out) const;
  void visit_all(std::span<const RowId> ids, TileSearch& search);
  void visit_nearby(std::span<const RowId> ids, TileSearch& search);
  void review(const std::vector<Slice>& slices);

  const Points& points_;
  bool prune_;
  Filter filter_;
  std::vector<TileSearch> searches_;  ///< one a thread
  Bounds bounds_;
  /// The bounds are those for the centroids that the filter holds.
  bool bounds_are_current_ = false;
  Buffer<RowId> survivors_;
  Buffer<RowId> sorted_;
  /// While sorting does not pay, it is tried at doubling intervals.
  int sorting_pause_ = 0;
  int sorting_interval_ = 1;
};

}  // namespace kmeans
