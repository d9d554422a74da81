#pragma once

#include "image/codecs.hpp"

namespace kmeans {

/// The orientation, 1 to 8, in Exif data that starts at its TIFF header. Like a viewer, this takes
/// a missing or broken tag for 1: stored upright.
int exif_orientation(BytesView exif);

/// `stored` as a viewer shows it.
Image upright(Image stored, int orientation);

}  // namespace kmeans
