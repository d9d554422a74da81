#include "cluster/sum_layout.hpp"

#include <cmath>

namespace kmeans {
namespace {

constexpr int least_exponent = -1074;

/// Values are multiples of 2^`lowest`, at most 2^`top` in size, with at most `precision` bits from
/// their highest set bit to their lowest.
struct BitSpan {
  int lowest;
  int top;
  int precision;
};

BitSpan bit_span(const Extent& extent) {
  if (extent.magnitude() == 0) return {0, 1, 1};
  const int spare = __builtin_ctzll(extent.bits | std::uint64_t{1} << 52);
  return {to_binary(extent.finest).exponent + spare, std::ilogb(extent.magnitude()) + 1,
          53 - spare};
}

int limbs_for(int bits, int digit_bits) { return static_cast<int>(divide_up(bits, digit_bits)); }

}  // namespace

SumLayout::SumLayout(const Dataset& data) : vectorised_(data.algorithm != Algorithm::reference) {
  // A row adds at most two digits to a limb, and slicing handles digits of up to 50 bits.
  const int digit_bits = std::min(50, 61 - bit_length(data.rows.total));
  const BitSpan weight = bit_span(data.weights);
  weight_ = {weight.lowest, digit_bits, limbs_for(weight.top - weight.lowest, digit_bits)};

  std::vector<BitSpan> products;
  int limbs = 1;
  for (const Extent& column : data.columns) {
    const BitSpan value = bit_span(column);
    const BitSpan product{value.lowest + weight.lowest, value.top + weight.top, 0};
    products.push_back(product);
    limbs = std::max(limbs, limbs_for(product.top - product.lowest, digit_bits));
    vectorised_ = vectorised_ && product.lowest >= least_exponent;
    long_products_ |= weight.precision > 1 && value.precision + weight.precision > 53;
  }

  splitters_ = PaddedRows(limbs, products.size());
  for (std::size_t j = 0; j < products.size(); ++j) {
    // A column with limbs to spare has them below its bits, where their splitters cannot overflow.
    const int lowest = std::min(products[j].lowest,
                                std::max(products[j].top - limbs * digit_bits, least_exponent));
    columns_.push_back({lowest, digit_bits, limbs, data.points.width()});
    for (int l = 0; l < limbs; ++l)
      splitters_[l][j] = std::ldexp(1.5, lowest + l * digit_bits + 52);
  }
}

void SumLayout::transfer(const Block& rows, const Transfer* transfers) const {
  if (vectorised_) {
    return kernels::transfer({splitters_[0], splitters_.count(), long_products_}, rows, transfers);
  }
  for (std::size_t i = 0; i < rows.count; ++i) {
    const auto [from, to, weight] = transfers[i];
    for (std::size_t j = 0; j < columns_.size(); ++j) {
      const Binary term = exact_product(rows[i][j], weight);
      if (from != nullptr) columns_[j].add(from + j, -term);
      if (to != nullptr) columns_[j].add(to + j, term);
    }
  }
}

void SumLayout::write_mean(const std::int64_t* sums, const Binary& weight,
                           std::span<double> mean) const {
  for (std::size_t j = 0; j < columns_.size(); ++j) {
    mean[j] = quotient(columns_[j].read(sums + j), weight);
  }
}

}  // namespace kmeans
