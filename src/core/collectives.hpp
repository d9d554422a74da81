// Collective steps built on `Ranks`.
#pragma once

#include <cstring>
#include <functional>
#include <span>
#include <string>
#include <type_traits>
#include <vector>

#include "kmeans/ranks.hpp"

namespace kmeans {

/// Every rank's items, in rank order.
template <class T>
std::vector<T> all_gather(Ranks& ranks, const std::vector<T>& mine) {
  static_assert(std::is_trivially_copyable_v<T>);
  const std::vector<std::byte> bytes = ranks.concatenate(std::as_bytes(std::span<const T>(mine)));
  std::vector<T> all(bytes.size() / sizeof(T));
  if (!all.empty()) std::memcpy(all.data(), bytes.data(), bytes.size());
  return all;
}

/// Where one rank's rows lie among all.
struct Placement {
  std::int64_t first = 0;
  std::int64_t total = 0;
};

Placement place(std::size_t count, Ranks& ranks);

/// Runs `work`, which calls no collective, and returns its error message, or "" if it succeeds.
std::string failure_of(const std::function<void()>& work);

/// Throws the lowest rank's `failure` as a `SharedError` on all ranks, if any rank has one. Shards
/// are in input order, so that is the earliest place in the input.
void agree(Ranks& ranks, const std::string& failure);

/// Runs `work`, which calls no collective. If it fails on any rank, all throw a `SharedError`.
inline void together(Ranks& ranks, const std::function<void()>& work) {
  agree(ranks, failure_of(work));
}

}  // namespace kmeans
