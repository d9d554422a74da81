#include "image/colour_space.hpp"

#include <algorithm>
#include <cstdint>

#include "core/bits.hpp"

namespace kmeans {
namespace {

using Triple = std::array<float, 3>;
using Transform = std::array<Triple, 3>;

constexpr float mid_lightness = 50;

/// The light of each 8-bit sRGB level (IEC 61966-2-1).
constexpr std::array<float, 256> linear_levels = [] {
  std::array<float, 256> levels{};
  for (int level = 0; level < 256; ++level) {
    const double encoded = level / 255.0;
    // x^2.4 is x^2 times its own fifth root, which Newton's method finds.
    const double x = (encoded + 0.055) / 1.055;
    double root = 1;
    for (int step = 0; step < 16; ++step) {
      root = (4 * root + x * x / (root * root * root * root)) / 5;
    }
    levels[level] = static_cast<float>(encoded <= 0.04045 ? encoded / 12.92 : x * x * root);
  }
  return levels;
}();

/// Between linear sRGB and XYZ relative to white.
constexpr Transform rgb_to_xyz = {{{0.4339499F, 0.3762098F, 0.1898403F},
                                   {0.2126729F, 0.7151522F, 0.0721749F},
                                   {0.0177566F, 0.1094680F, 0.8727754F}}};
constexpr Transform xyz_to_rgb = {{{3.0799545F, -1.5371385F, -0.5428160F},
                                   {-0.9212583F, 1.8760108F, 0.0452475F},
                                   {0.0528874F, -0.2040259F, 1.1511385F}}};

Triple times(const Transform& m, const Triple& v) {
  const auto row = [&](int i) { return m[i][0] * v[0] + m[i][1] * v[1] + m[i][2] * v[2]; };
  return {row(0), row(1), row(2)};
}

/// CIELAB's response is a cube root above `knee` cubed, and its tangent below.
constexpr float knee = 6.0F / 29;
constexpr float toe_slope = 1 / (3 * knee * knee);
constexpr float toe_offset = 4.0F / 29;

float response(float light) {
  if (light <= knee * knee * knee) return light * toe_slope + toe_offset;
  // A third of the exponent is within 4% of the root, and Halley's steps cube the error.
  auto root = bit_cast<float>(bit_cast<std::uint32_t>(light) / 3 + 0x2a510000U);
  for (int step = 0; step < 2; ++step) {
    const float cube = root * root * root;
    root *= (cube + 2 * light) / (2 * cube + light);
  }
  return root;
}

float light_of(float f) { return f > knee ? f * f * f : (f - toe_offset) / toe_slope; }

/// The highest level that gives at most `light`, or else 0.
int level_below(float light) {
  const auto* first = linear_levels.data() + 1;
  return static_cast<int>(std::upper_bound(first, first + 255, light) - first);
}

}  // namespace

ColourPoint to_point(Rgba colour) {
  const Triple xyz = times(rgb_to_xyz, {linear_levels[colour.red], linear_levels[colour.green],
                                        linear_levels[colour.blue]});
  const float x = response(xyz[0]);
  const float y = response(xyz[1]);
  const float z = response(xyz[2]);
  const float opacity = static_cast<float>(colour.alpha) / 255;
  return {opacity * (116 * y - 16 - mid_lightness), opacity * 500 * (x - y),
          opacity * 200 * (y - z), opacity * mid_lightness};
}

ColourPoint made_opaque(const ColourPoint& point) {
  const float opacity = point[3] / mid_lightness;
  return {point[0] / opacity, point[1] / opacity, point[2] / opacity, mid_lightness};
}

Rgba to_colour(const ColourPoint& point) {
  const ColourPoint lab = made_opaque(point);
  const float y = (lab[0] + mid_lightness + 16) / 116;
  const Triple light =
      times(xyz_to_rgb, {light_of(y + lab[1] / 500), light_of(y), light_of(y - lab[2] / 200)});
  const int half_alphas = static_cast<int>(point[3] / mid_lightness * 510);
  const auto alpha = static_cast<std::uint8_t>(std::clamp((half_alphas + 1) / 2, 1, 255));

  // Rounding each channel alone can tint a grey, so try every corner of the enclosing cell.
  const auto corner = [&](int bits) {
    const auto level = [&](int j) {
      return static_cast<std::uint8_t>(std::min(255, level_below(light[j]) + (bits >> j & 1)));
    };
    return Rgba{level(0), level(1), level(2), alpha};
  };
  const auto error = [&](Rgba colour) { return squared_distance(to_point(colour), point); };
  Rgba best = corner(0);
  for (int bits = 1; bits < 8; ++bits) {
    if (error(corner(bits)) < error(best)) best = corner(bits);
  }
  return best;
}

}  // namespace kmeans
