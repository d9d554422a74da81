#include "io/reservoir.hpp"

#include <algorithm>
#include <numeric>

namespace kmeans {

std::size_t Reservoir::slot_of(std::size_t row) const {
  if (row < size_) return row;
  return static_cast<std::size_t>(static_cast<__uint128_t>(random_.bits(row)) * (row + 1) >> 64);
}

std::vector<std::size_t> Reservoir::draw(std::size_t count) const {
  std::vector<std::size_t> rows(std::min(size_, count));
  for (std::size_t row = 0; row < count; ++row) {
    if (const std::size_t slot = slot_of(row); slot < size_) rows[slot] = row;
  }
  std::sort(rows.begin(), rows.end());
  return rows;
}

void Reservoir::offer(const Batch& rows, Batch& sample) {
  const std::size_t count = rows.rows.count();
  for (std::size_t i = 0; i < count; ++i, ++offered_) {
    const std::size_t slot = slot_of(offered_);
    if (slot >= size_) continue;
    sample.put(slot, rows, i);
    held_.resize(sample.rows.count());
    held_[slot] = offered_;
  }
}

void Reservoir::sort(Batch& sample) const {
  std::vector<std::size_t> slots(held_.size());
  std::iota(slots.begin(), slots.end(), 0);
  std::sort(slots.begin(), slots.end(), [&](auto a, auto b) { return held_[a] < held_[b]; });
  Batch sorted = {Rows(sample.rows.element, slots.size(), sample.rows.dimensions),
                  {},
                  std::move(sample.dropped)};
  for (std::size_t i = 0; i < slots.size(); ++i) sorted.put(i, sample, slots[i]);
  sample = std::move(sorted);
}

}  // namespace kmeans
