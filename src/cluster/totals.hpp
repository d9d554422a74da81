#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "cluster/dataset.hpp"
#include "cluster/sum_layout.hpp"

namespace kmeans {

/// What rides in an iteration's message besides the sums: how many ranks say so.
struct Signals {
  std::int64_t save = 0;
  std::int64_t stop = 0;
  std::int64_t failed = 0;
};

/// Each cluster's exact sums and weight over all ranks. A row that changes cluster is taken out of
/// one and added to the other, so settled rows cost nothing.
class Totals {
 public:
  Totals(const Dataset& data, std::size_t clusters);

  /// Accounts for this rank's rows whose label has changed. `labels` are padded like a search's.
  void collect(std::span<const Label> labels);

  /// Merges what all ranks have collected, and their signals, in one all-reduce.
  Signals merge(const Signals& mine = {});

  /// Moves the centroid of each cluster that the last merge changed to its mean, if it has one.
  void update(Matrix& centroids) const;

  /// The plain mean of a cluster that has weight.
  void write_mean(std::size_t cluster, std::span<double> mean) const {
    layout_.write_mean(&totals_[cluster * record_], exact_weight(cluster), mean);
  }

  double weight(std::size_t cluster) const { return to_double(exact_weight(cluster)); }
  std::vector<double> weights() const;

  /// In the last merge.
  std::int64_t changed_rows() const;
  /// Whether at most `share` of the weight changed cluster in the last merge, and no cluster gained
  /// or lost over 1% of its own.
  bool settled(double share) const;

 private:
  /// A record of changes is the sums, these counts, and then the weights gained and lost. A record
  /// of totals is the sums, and then the weight.
  enum Count { rows_gained, rows_lost, counts };

  /// In the last merge.
  struct Turnover {
    std::int64_t rows_gained = 0;
    bool changed = false;
    double gained = 0;
    double lost = 0;
  };

  /// Rows that changed cluster, at the start of one range of `moved_` and `left_`.
  struct Moves {
    std::size_t begin;
    std::size_t count;
  };

  std::size_t collect(std::span<const Label> labels, Range wave);
  void transfer(std::span<const Moves> chunks, std::span<const Label> labels, Range clusters,
                std::int64_t* changes) const;
  Binary exact_weight(std::size_t cluster) const;
  std::size_t cluster_grain() const { return divide_up(1 << 13, record_); }

  const Dataset& data_;
  SumLayout layout_;
  std::size_t clusters_;
  std::size_t record_;

  Buffer<Label> counted_;  ///< the labels that have been collected
  Buffer<RowId> moved_;
  Buffer<Label> left_;
  /// Copies of the changes for threads to fill. The first is the message, and ends with signals.
  std::vector<Buffer<std::int64_t>> changes_;
  Buffer<std::int64_t> totals_;
  std::vector<Turnover> turnover_;
};

}  // namespace kmeans
