#include "image/profile.hpp"

#include <lcms2.h>

#include <algorithm>
#include <memory>

namespace kmeans {
namespace {

using Profile = std::unique_ptr<void, decltype(&cmsCloseProfile)>;

Profile own(cmsHPROFILE profile) { return {profile, cmsCloseProfile}; }

/// Null unless `bytes` are a profile for `space`.
Profile open(BytesView bytes, cmsColorSpaceSignature space) {
  Profile profile =
      own(bytes.empty() ? nullptr : cmsOpenProfileFromMem(bytes.data(), bytes.size()));
  if (profile && cmsGetColorSpace(profile.get()) != space) profile.reset();
  return profile;
}

Bytes saved(const Profile& profile) {
  cmsUInt32Number size = 0;
  cmsSaveProfileToMem(profile.get(), nullptr, &size);
  Bytes bytes(size);
  cmsSaveProfileToMem(profile.get(), bytes.data(), &size);
  return bytes;
}

}  // namespace

Bytes as_rgb_profile(BytesView profile) {
  if (open(profile, cmsSigRgbData)) return {profile.begin(), profile.end()};
  const Profile grey = open(profile, cmsSigGrayData);
  const void* curve = grey ? cmsReadTag(grey.get(), cmsSigGrayTRCTag) : nullptr;
  if (curve == nullptr) return {};

  const cmsCIExyY white{0.3127, 0.3290, 1};
  const cmsCIExyYTRIPLE primaries{{0.64, 0.33, 1}, {0.30, 0.60, 1}, {0.15, 0.06, 1}};
  const Profile rgb = own(cmsCreateRGBProfile(&white, &primaries, nullptr));
  for (const auto tag : {cmsSigRedTRCTag, cmsSigGreenTRCTag, cmsSigBlueTRCTag}) {
    cmsWriteTag(rgb.get(), tag, curve);
  }
  Bytes bytes = saved(rgb);
  // Take the original's date in place of the clock's, so that equal runs give equal files.
  constexpr std::size_t date = offsetof(cmsICCHeader, date);
  if (!bytes.empty()) std::copy_n(&profile[date], sizeof(cmsDateTimeNumber), &bytes[date]);
  return bytes;
}

void convert_inks(Image& image, BytesView profile) {
  const Profile inks = open(profile, cmsSigCmykData);
  const std::unique_ptr<void, decltype(&cmsDeleteTransform)> transform(
      inks ? cmsCreateTransform(inks.get(), TYPE_CMYK_8_REV, own(cmsCreate_sRGBProfile()).get(),
                                TYPE_RGBA_8, INTENT_RELATIVE_COLORIMETRIC,
                                cmsFLAGS_BLACKPOINTCOMPENSATION)
           : nullptr,
      cmsDeleteTransform);
  if (transform) {
    cmsDoTransform(transform.get(), image.pixels.data(), image.pixels.data(), image.pixels.size());
  }
  for (Rgba& pixel : image.pixels) {
    const int unblackened = transform ? 255 : pixel.alpha;
    const auto dim = [&](int level) { return std::uint8_t((level * unblackened + 127) / 255); };
    pixel = {dim(pixel.red), dim(pixel.green), dim(pixel.blue), 255};
  }
}

}  // namespace kmeans
