// The space in which colours are clustered. It takes only + - x /, never libm, so every platform
// computes the same bits.
#pragma once

#include <array>

#include "image/image.hpp"

namespace kmeans {

/// CIELAB (D65) of an sRGB colour with opacity t in 0..1, as t (L - 50, a, b, 50).
///
/// Over black such a colour shows lightness p0 + p3, and over white p0 - p3 + 100. So a squared
/// distance here is the mean of the squared CIELAB errors over black and over white, and between
/// opaque colours it is plain CIELAB.
using ColourPoint = std::array<float, 4>;

ColourPoint to_point(Rgba colour);

/// The visible 8-bit colour nearest to `point`, whose opacity is above zero.
Rgba to_colour(const ColourPoint& point);

/// The same hue and lightness at full opacity.
ColourPoint made_opaque(const ColourPoint& point);

inline float squared_distance(const ColourPoint& a, const ColourPoint& b) {
  const auto term = [&](int j) { return (a[j] - b[j]) * (a[j] - b[j]); };
  return (term(0) + term(2)) + (term(1) + term(3));
}

}  // namespace kmeans
