#pragma once

#include "image/image.hpp"

namespace kmeans {

/// Floyd-Steinberg error diffusion. `indexed` holds the nearest entry to each pixel of `original`,
/// and gets the dithered one. Returns the mean distance from a visible pixel to its new entry.
double dither(const Image& original, IndexedImage& indexed);

}  // namespace kmeans
