#include "parallel/job.hpp"

#include <algorithm>
#include <chrono>
#include <cstdlib>

#include "core/buffer.hpp"
#include "core/collectives.hpp"
#include "parallel/stretches.hpp"

namespace kmeans {
namespace {

/// The rounds of one scatter or gather.
struct Rounds {
  Rounds(Job& job, std::size_t mine, std::size_t unit)
      : stretches(all_gather<std::size_t>(job, {mine})),
        local(stretches.of(0)),
        remote{local.end, stretches.total()},
        length(std::max(unit, job.round_bytes / unit * unit)) {
    job.on_root([&] { buffer.resize(std::min(length, remote.size())); });
  }

  Stretches stretches;
  /// The root's own bytes, which need no message, and those of the other ranks.
  Range local;
  Range remote;
  std::size_t length;
  /// On the root: room for one round.
  Buffer<std::byte> buffer;
};

}  // namespace

// After a failure the root keeps to the rounds, so that no rank is left waiting in one.

void Job::scatter(std::span<std::byte> mine, std::size_t unit, const Source& source) {
  Rounds rounds(*this, mine.size(), unit);
  std::string failure;
  const auto fill = [&](Range round, std::byte* place) {
    if (!is_root() || !failure.empty()) return;
    failure = failure_of([&] { source(round.begin, {place, round.size()}); });
  };
  if (is_root())
    for_each_piece(rounds.local, rounds.length,
                   [&](Range round) { fill(round, &mine[round.begin]); });
  for_each_piece(rounds.remote, rounds.length, [&](Range round) {
    fill(round, rounds.buffer.data());
    const std::vector<int> counts = rounds.stretches.counts_within(round);
    scatterv(rounds.buffer.data(), counts, mine.data());
    mine = mine.subspan(counts[rank()]);
  });
  agree(*this, failure);
}

void Job::gather(std::span<const std::byte> mine, std::size_t unit, const Sink& sink) {
  Rounds rounds(*this, mine.size(), unit);
  std::string failure;
  const auto drain = [&](Range round, const std::byte* place) {
    if (!is_root() || !failure.empty()) return;
    failure = failure_of([&] { sink({place, round.size()}); });
  };
  if (is_root())
    for_each_piece(rounds.local, rounds.length,
                   [&](Range round) { drain(round, &mine[round.begin]); });
  for_each_piece(rounds.remote, rounds.length, [&](Range round) {
    const std::vector<int> counts = rounds.stretches.counts_within(round);
    gatherv(mine.data(), counts, rounds.buffer.data());
    mine = mine.subspan(counts[rank()]);
    drain(round, rounds.buffer.data());
  });
  agree(*this, failure);
}

void Job::on_root(const std::function<void()>& work) {
  agree(*this, is_root() ? failure_of(work) : "");
}

double Job::now() const {
  return std::chrono::duration<double>(std::chrono::steady_clock::now().time_since_epoch()).count();
}

void Job::abort(int status) { std::exit(status); }

}  // namespace kmeans
