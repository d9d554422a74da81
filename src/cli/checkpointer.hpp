// When a run saves its state, when it stops early, and whether it may resume.
#pragma once

#include <cmath>
#include <optional>
#include <string>
#include <vector>

#include "cli/command.hpp"
#include "io/checkpoint_file.hpp"
#include "kmeans/kmeans.hpp"

namespace kmeans {

struct CheckpointOptions {
  std::string path;
  /// In seconds.
  double every = 60;
  double time_limit = INFINITY;

  void declare(Options& options);
};

/// Seconds from "0.5s", "10m", "24h", "2d" or "[DAYS-]HH:MM:SS". Throws `UsageError`.
double parse_duration(std::string_view text);

/// The same however the rows are dealt to the ranks, which call it together.
RunIdentity identify(const Shard& shard, std::vector<Setting> settings, Ranks& ranks);

/// Does nothing unless the options name a file. All ranks make the same calls.
class Checkpointer {
 public:
  /// Reads the file, if it exists, and refuses a damaged one.
  Checkpointer(Context& context, CheckpointOptions options);

  bool enabled() const { return !options_.path.empty(); }

  /// Of the run in the file, and after `begin` of this run; "" if there is none.
  std::string fingerprint() const;

  /// Refuses a file that another run saved.
  void begin(const RunIdentity& identity, std::int64_t max_iterations, std::int64_t restarts);

  /// As in `Observer`.
  void report(const Progress& progress);
  Request poll();
  std::optional<Checkpoint> restore() { return std::move(resumed_); }
  void save(const Checkpoint& state);

 private:
  void refuse_if_different(const RunIdentity& identity, std::int64_t max_iterations) const;

  Context& context_;
  CheckpointOptions options_;
  /// All of the file but its state.
  std::optional<SavedCheckpoint> header_;
  std::optional<Checkpoint> resumed_;
  /// Seconds since the program started.
  double last_save_ = 0;
  double last_poll_ = 0;
  double longest_step_ = 0;
  /// The time up to `begin`, most of it spent loading.
  double preparation_ = 0;
};

}  // namespace kmeans
