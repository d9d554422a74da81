// Watching, stopping and resuming a fit or a sweep.
#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string_view>
#include <vector>

#include "kmeans/matrix.hpp"

namespace kmeans {

/// How good the fit of one k is. A score is NaN where it is undefined, as for k = 1.
struct Scores {
  std::size_t clusters = 0;
  double inertia = 0;
  double silhouette = 0;
  double davies_bouldin = 0;
  double calinski_harabasz = 0;
};

/// Where one start has got to.
struct Attempt {
  bool seeded = false;
  /// Seeding steps done; once seeded, iterations done.
  std::int64_t step = 0;
  /// Seeding steps that did not pay.
  std::int64_t setbacks = 0;
  bool converged = false;
  Matrix centroids;
  /// The centroids before the last iteration: the stopping rule needs their labels.
  Matrix previous;
};

/// All that a run needs to go on. The same on every rank, and free of the run's layout.
struct Checkpoint {
  /// The values of k that a sweep has finished, and the centroids of the last.
  std::vector<Scores> swept;
  Matrix swept_centroids;
  /// Restarts finished, and the best of them.
  std::int64_t restart = 0;
  Attempt best;
  double best_inertia = 0;
  Attempt current;
};

struct Progress {
  std::size_t clusters = 0;
  std::int64_t restart = 0;
  bool seeding = false;
  /// Seeding steps or iterations done, and the most that there can be.
  std::int64_t step = 0;
  std::int64_t steps = 0;
  /// In the last iteration: rows that changed cluster, and the longest move of a centroid.
  std::int64_t changed_rows = 0;
  double longest_move = 0;
};

enum class Request { none, save, save_and_stop };

/// Called on every rank, from the thread that started the run.
class Observer {
 public:
  virtual ~Observer() = default;

  virtual void report(const Progress& /*progress*/) {}

  /// Asked once a step. The strongest request of any rank holds for all.
  virtual Request poll() { return Request::none; }

  /// The state to resume from, if any. Asked once.
  virtual std::optional<Checkpoint> restore() { return std::nullopt; }

  /// Called on all ranks together: on request, and when a run ends.
  virtual void save(const Checkpoint& /*checkpoint*/) {}

  /// Nested phases, for a profiler. `phase` is a string literal.
  virtual void enter(std::string_view /*phase*/) {}
  virtual void leave() {}
};

inline Observer& no_observer() {
  static Observer nobody;
  return nobody;
}

}  // namespace kmeans
