#include "cluster/blobs.hpp"

#include <gtest/gtest.h>

#include <algorithm>
#include <cmath>

#include "core/distance.hpp"
#include "core/range.hpp"

namespace kmeans {
namespace {

constexpr BlobShape seven_blobs{.rows = 20'003, .dimensions = 4, .blobs = 7, .spread = 2};

Matrix all_rows() {
  Matrix rows(seven_blobs.rows, seven_blobs.dimensions);
  Blobs(seven_blobs).generate(0, rows.values);
  return rows;
}

TEST(Blobs, AreEqualAndConsecutiveWithTheGivenSpread) {
  const Matrix rows = all_rows();
  const Matrix centres = Blobs(seven_blobs).centres();
  for (std::size_t blob = 0; blob < seven_blobs.blobs; ++blob) {
    const Range range = part_of(seven_blobs.rows, seven_blobs.blobs, blob);
    double squares = 0;
    for (std::size_t i = range.begin; i < range.end; ++i) {
      squares += canonical_distance(rows[i], centres[blob]);
    }
    EXPECT_NEAR(std::sqrt(squares / (range.size() * seven_blobs.dimensions)), seven_blobs.spread,
                0.05);
  }
  for (const double value : centres.values) EXPECT_LT(std::abs(value), 100'000);
}

TEST(Blobs, AnyStretchCanBeMadeAlone) {
  Matrix stretch(5000, seven_blobs.dimensions);
  Blobs(seven_blobs).generate(777, stretch.values);
  const Matrix rows = all_rows();
  EXPECT_TRUE(std::equal(stretch.values.begin(), stretch.values.end(), rows[777].data()));
}

}  // namespace
}  // namespace kmeans
