#pragma once

#include "cluster/totals.hpp"
#include "kmeans/observer.hpp"

namespace kmeans {

/// A fit or sweep under way: its resumable state, and its dealings with the observer.
struct Run {
  explicit Run(Observer& watcher = no_observer())
      : observer(watcher), state(observer.restore().value_or(Checkpoint{})) {}

  /// This rank's wishes, to be summed over all.
  Signals signals() const {
    const Request request = observer.poll();
    return {.save = request != Request::none, .stop = request == Request::save_and_stop};
  }

  /// Ends a step, at which `state` is whole, with all ranks' wishes.
  void end_step(Progress progress, const Signals& agreed) {
    progress.restart = state.restart;
    progress.seeding = !state.current.seeded;
    progress.step = state.current.step;
    observer.report(progress);
    if (agreed.save > 0) observer.save(state);
    stopped = agreed.stop > 0;
  }

  /// Ends one of at most `steps` seeding steps.
  void end_seeding_step(std::size_t clusters, std::size_t steps, Ranks& ranks) {
    const Signals mine = signals();
    std::int64_t wishes[] = {mine.save, mine.stop};
    ranks.sum(wishes);
    end_step({.clusters = clusters, .steps = static_cast<std::int64_t>(steps)},
             {wishes[0], wishes[1]});
  }

  Observer& observer;
  Checkpoint state;
  bool stopped = false;
};

}  // namespace kmeans
