// A uniform sample of the kept rows that depends only on the seed and their number, so it is the
// same whether the rows pass by one after another or are counted first.
#pragma once

#include <cstddef>
#include <cstdint>
#include <vector>

#include "core/random.hpp"
#include "io/batch.hpp"

namespace kmeans {

class Reservoir {
 public:
  Reservoir(std::size_t size, std::uint64_t seed) : size_(size), random_(seed, Purpose::fit_rows) {}

  /// The ascending numbers of the rows that are drawn from `count` rows.
  std::vector<std::size_t> draw(std::size_t count) const;

  /// Offers the next rows to `sample`, which starts empty.
  void offer(const Batch& rows, Batch& sample);

  /// After the last offer, puts `sample` in the order of the input.
  void sort(Batch& sample) const;

 private:
  /// Where `row` goes, by Vitter's Algorithm R; it is passed over if that is not below `size_`.
  std::size_t slot_of(std::size_t row) const;

  std::size_t size_;
  Random random_;
  std::size_t offered_ = 0;
  /// The row in each slot.
  std::vector<std::size_t> held_;
};

}  // namespace kmeans
