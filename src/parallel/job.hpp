// The processes that a launcher started, and how data moves between them. Rank 0 is the root.
#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <span>
#include <string>
#include <vector>

#include "kmeans/ranks.hpp"

namespace kmeans {

/// This class is the job of one process, which never starts MPI. All ranks make the same calls.
class Job : public Ranks {
 public:
  /// Fills a piece of the root's stream of bytes, which begins `offset` bytes into it.
  using Source = std::function<void(std::uint64_t offset, std::span<std::byte> piece)>;
  using Sink = std::function<void(std::span<const std::byte> piece)>;

  bool is_root() const { return rank() == 0; }

  /// Deals out the root's stream: the first `mine.size()` bytes to rank 0, the next to rank 1, and
  /// so on. The root calls `source` for consecutive pieces, each whole `unit`s and at most a round
  /// long. If that fails, all ranks throw a `SharedError`.
  void scatter(std::span<std::byte> mine, std::size_t unit, const Source& source);

  /// The reverse: the root's `sink` gets all ranks' bytes in rank order, in pieces.
  void gather(std::span<const std::byte> mine, std::size_t unit, const Sink& sink);

  /// Runs `work`, which calls no collective, on the root. If it fails, all throw a `SharedError`.
  void on_root(const std::function<void()>& work);

  /// Replaces `bytes` by the root's. For other values, see "parallel/broadcast.hpp".
  virtual void broadcast_bytes(std::string& /*bytes*/) {}

  virtual void barrier() {}

  /// The ranks on this rank's node.
  virtual Ranks& node() { return single_process(); }

  /// Seconds since some fixed moment.
  virtual double now() const;

  /// Ends all ranks at once: for a rank that cannot reach the next collective.
  [[noreturn]] virtual void abort(int status);

  /// The most that one scatterv or gatherv moves, unless one unit is more. Tests shrink it with
  /// the environment variable KMEANS_ROUND_BYTES.
  std::size_t round_bytes = std::size_t{32} << 20;

 protected:
  /// One round, of `counts[r]` bytes for rank r. Only the root's `all` is used.
  virtual void scatterv(const std::byte* /*all*/, const std::vector<int>& /*counts*/,
                        std::byte* /*mine*/) {}
  virtual void gatherv(const std::byte* /*mine*/, const std::vector<int>& /*counts*/,
                       std::byte* /*all*/) {}
};

}  // namespace kmeans
