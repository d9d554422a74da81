#pragma once

#include <gtest/gtest.h>

#include <algorithm>
#include <span>

#include "kmeans/kmeans.hpp"

namespace kmeans::test {

inline void expect_same_fit(const FitResult& actual, const FitResult& expected) {
  const auto bytes = [](const FitResult& result) {
    return std::as_bytes(std::span(result.model.centroids.values));
  };
  EXPECT_EQ(actual.iterations, expected.iterations);
  EXPECT_EQ(actual.converged, expected.converged);
  EXPECT_EQ(actual.inertia, expected.inertia);
  EXPECT_EQ(actual.sizes, expected.sizes);
  EXPECT_EQ(actual.labels, expected.labels);
  EXPECT_TRUE(actual.model == expected.model);
  EXPECT_TRUE(std::ranges::equal(bytes(actual), bytes(expected)));
}

}  // namespace kmeans::test
