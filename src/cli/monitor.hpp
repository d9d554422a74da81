#pragma once

#include <span>
#include <string>

#include "cli/checkpointer.hpp"
#include "cli/clustering_options.hpp"
#include "cli/profiler.hpp"
#include "kmeans/observer.hpp"

namespace kmeans {

/// Watches a fit or a sweep: shows its progress, keeps its checkpoints and times its phases.
class Monitor : public Observer {
 public:
  /// Refuses, before the work starts, a checkpoint or a trace that cannot be read or written.
  Monitor(Context& context, const ClusteringOptions& options, std::span<const std::string> inputs,
          bool overwrite);

  /// Before the first fit. `clusters` are all the values of k.
  void begin(const Shard& shard, std::span<const std::size_t> clusters,
             std::vector<Setting> settings);

  /// Writes the trace, if one is wanted, and says so if the run `stopped` early.
  Exit finish(bool stopped);

  void report(const Progress& progress) override;
  Request poll() override { return checkpointer.poll(); }
  std::optional<Checkpoint> restore() override { return checkpointer.restore(); }
  void save(const Checkpoint& checkpoint) override { checkpointer.save(checkpoint); }
  void enter(std::string_view phase) override { profiler.enter(phase); }
  void leave() override { profiler.leave(); }

  Profiler profiler;
  Checkpointer checkpointer;

 private:
  Context& context_;
  const ClusteringOptions& options_;
  std::vector<std::size_t> clusters_;
};

}  // namespace kmeans
