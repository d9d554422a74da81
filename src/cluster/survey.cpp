#include "cluster/survey.hpp"

#include <cmath>
#include <string>

#include "core/collectives.hpp"

namespace kmeans {
namespace {

constexpr Extent nothing{INFINITY, -INFINITY, INFINITY, 0};

void include(Extent& extent, const Extent& other) {
  extent = {std::min(extent.least, other.least), std::max(extent.greatest, other.greatest),
            std::min(extent.finest, other.finest), extent.bits | other.bits};
}

/// Scaled values up to this leave room for their squares.
constexpr double max_scaled_magnitude = 1e140;

const char* fault_of(double value, const Space& space, std::size_t column) {
  if (std::abs(value) > max_magnitude) return "is beyond +-1e100; rescale the column";
  if (!space.scales().empty() && std::abs(value) * space.scales()[column] > max_scaled_magnitude) {
    return "is over 1e140 standard deviations from zero; rescale the column";
  }
  return nullptr;
}

}  // namespace

Survey survey(const Points& points) {
  struct alignas(64) Part {
    std::vector<double> least, greatest, finest;
    std::vector<std::uint64_t> bits;
    bool has_nan = false;
  };
  std::vector<Part> parts(thread_count());
  points.scan([&](std::size_t, const Block& block, std::size_t thread) {
    Part& part = parts[thread];
    part.least.resize(block.width, nothing.least);
    part.greatest.resize(block.width, nothing.greatest);
    part.finest.resize(block.width, nothing.finest);
    part.bits.resize(block.width, nothing.bits);
    part.has_nan |= kernels::extend(
        {part.least.data(), part.greatest.data(), part.finest.data(), part.bits.data()}, block);
  });
  Survey found{std::vector<Extent>(points.dimensions(), nothing)};
  for (const Part& part : parts) {
    found.has_nan |= part.has_nan;
    for (std::size_t j = 0; j < std::min(part.bits.size(), points.dimensions()); ++j) {
      include(found.columns[j], {part.least[j], part.greatest[j], part.finest[j], part.bits[j]});
    }
  }
  return found;
}

Survey merge(const Survey& mine, Ranks& ranks) {
  Survey merged = mine;
  const std::vector<Extent> all = all_gather(ranks, mine.columns);
  for (std::size_t i = 0; i < all.size(); ++i)
    include(merged.columns[i % mine.columns.size()], all[i]);
  return merged;
}

void check_values(const Points& points, const Survey& survey, std::string_view noun,
                  std::int64_t first, bool allow_nan) {
  const Space& space = points.space();
  bool sound = allow_nan || !survey.has_nan;
  for (std::size_t j = 0; j < survey.columns.size(); ++j) {
    sound = sound && fault_of(survey.columns[j].magnitude(), space, j) == nullptr;
  }
  if (sound) return;

  points.scan([&](std::size_t begin, const Block& block, std::size_t) {
    for (std::size_t i = 0; i < block.count; ++i) {
      for (std::size_t j = 0; j < points.dimensions(); ++j) {
        const bool missing = std::isnan(block[i][j]) && !allow_nan;
        const char* fault = missing ? "is not a number" : fault_of(block[i][j], space, j);
        if (fault == nullptr) continue;
        const std::string point = std::string(noun) + " " + std::to_string(first + begin + i + 1);
        if (points.source().normalize) {
          throw Error(point + " is zero, so it has no direction for the cosine metric; remove it");
        }
        throw Error(point + ", column " + std::to_string(j + 1) + " " + fault);
      }
    }
  });
}

void check_weights(const Shard& shard, std::int64_t first) {
  if (!shard.weights.empty() && shard.weights.size() != shard.rows.count) {
    throw Error("there are " + std::to_string(shard.weights.size()) + " weights for " +
                std::to_string(shard.rows.count) + " rows");
  }
  for (std::size_t i = 0; i < shard.weights.size(); ++i) {
    if (shard.weights[i] >= 0 && shard.weights[i] <= max_magnitude) continue;
    throw Error("the weight of row " + std::to_string(first + i + 1) +
                (shard.weights[i] < 0 ? " is negative" : " is not a number from 0 to 1e100"));
  }
}

}  // namespace kmeans
