#include "core/random.hpp"

#include "support/dice.hpp"

namespace kmeans::test {
namespace {

TEST(PortableLog, AgreesWithLibm) {
  for_all(2000, [](Dice& dice) {
    const double x = dice.one_in(2) ? dice.uniform() : std::abs(dice.scattered(-900, 900));
    EXPECT_NEAR(portable_log(x), std::log(x), 1e-15 * std::abs(std::log(x)));
  });
}

TEST(Random, HasTheRightMoments) {
  const Random random(7, Purpose::seeding);
  constexpr int count = 100000;
  double uniform = 0, exponential = 0, normal = 0, square = 0, product = 0;
  for (int i = 0; i < count; ++i) {
    uniform += random.uniform(i) / count;
    exponential += random.exponential(i) / count;
    normal += random.normal(i) / count;
    square += random.normal(i) * random.normal(i) / count;
    product += random.fork(0).normal(i) * random.fork(1).normal(i) / count;
  }
  EXPECT_NEAR(uniform, 0.5, 0.004);
  EXPECT_NEAR(exponential, 1, 0.013);
  EXPECT_NEAR(normal, 0, 0.013);
  EXPECT_NEAR(square, 1, 0.018);
  EXPECT_NEAR(product, 0, 0.013);
}

}  // namespace
}  // namespace kmeans::test
