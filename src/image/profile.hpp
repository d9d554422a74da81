// An indexed PNG can carry only an RGB profile. These give grey and CMYK images their due.
#pragma once

#include "image/codecs.hpp"

namespace kmeans {

/// An RGB profile as it is; for a grey profile, an RGB one that shows greys alike; else nothing.
Bytes as_rgb_profile(BytesView profile);

/// Converts pixels that hold inverted CMYK, as JPEG files do, to opaque sRGB: through `profile` if
/// that is a CMYK profile, else as ideal inks.
void convert_inks(Image& image, BytesView profile);

}  // namespace kmeans
