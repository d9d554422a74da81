#include "parallel/job.hpp"

#include <algorithm>
#include <chrono>
#include <cstdlib>
#include <numeric>

#include "core/buffer.hpp"
#include "core/collectives.hpp"
#include "core/range.hpp"

namespace kmeans {
namespace {

/// One stream of bytes, of which each rank holds a stretch, cut into rounds.
class Rounds {
 public:
  Rounds(Job& job, std::size_t mine, std::size_t unit)
      : ends_(all_gather<std::size_t>(job, {mine})),
        length_(std::max(unit, job.round_bytes / unit * unit)) {
    std::partial_sum(ends_.begin(), ends_.end(), ends_.begin());
    together(job, [&] {
      if (job.is_root()) buffer.resize(std::min(length_, ends_.back() - ends_.front()));
    });
  }

  /// The root's own stretch, which needs no message.
  template <class Visit>
  void for_each_local(Visit visit) const {
    for_each({0, ends_.front()}, visit);
  }

  template <class Visit>
  void for_each_remote(Visit visit) const {
    for_each({ends_.front(), ends_.back()}, visit);
  }

  /// The bytes of `round` that belong to each rank.
  std::vector<int> counts(Range round) const {
    std::vector<int> counts(ends_.size());
    for (std::size_t r = 1; r < ends_.size(); ++r) {
      counts[r] = static_cast<int>(std::clamp(ends_[r], round.begin, round.end) -
                                   std::clamp(ends_[r - 1], round.begin, round.end));
    }
    return counts;
  }

  /// On the root: room for one round.
  Buffer<std::byte> buffer;

 private:
  template <class Visit>
  void for_each(Range stretch, Visit visit) const {
    for (std::size_t at = stretch.begin; at < stretch.end; at += length_) {
      visit(Range{at, std::min(stretch.end, at + length_)});
    }
  }

  std::vector<std::size_t> ends_;
  std::size_t length_;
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
  if (is_root()) rounds.for_each_local([&](Range round) { fill(round, &mine[round.begin]); });
  rounds.for_each_remote([&](Range round) {
    fill(round, rounds.buffer.data());
    const std::vector<int> counts = rounds.counts(round);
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
  if (is_root()) rounds.for_each_local([&](Range round) { drain(round, &mine[round.begin]); });
  rounds.for_each_remote([&](Range round) {
    const std::vector<int> counts = rounds.counts(round);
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
