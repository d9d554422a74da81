#include "image/profile.hpp"

#include <gmock/gmock.h>
#include <lcms2.h>

namespace kmeans {
namespace {

Bytes save_and_close(cmsHPROFILE profile) {
  Bytes bytes(1 << 16);
  auto size = static_cast<cmsUInt32Number>(bytes.size());
  EXPECT_TRUE(cmsSaveProfileToMem(profile, bytes.data(), &size));
  cmsCloseProfile(profile);
  bytes.resize(size);
  return bytes;
}

/// A press whose paper is white and whose every full ink prints the grey of lightness 50.
Bytes grey_press() {
  std::vector<cmsUInt16Number> corners;
  for (int corner = 0; corner < 16; ++corner) {
    const cmsUInt16Number lightness = corner == 0 ? 0xffff : corner == 15 ? 0 : 0x8000;
    corners.insert(corners.end(), {lightness, 0x8080, 0x8080});
  }
  cmsPipeline* table = cmsPipelineAlloc(nullptr, 4, 3);
  cmsPipelineInsertStage(table, cmsAT_END, cmsStageAllocToneCurves(nullptr, 4, nullptr));
  cmsPipelineInsertStage(table, cmsAT_END,
                         cmsStageAllocCLut16bit(nullptr, 2, 4, 3, corners.data()));
  cmsPipelineInsertStage(table, cmsAT_END, cmsStageAllocToneCurves(nullptr, 3, nullptr));
  cmsHPROFILE profile = cmsCreateProfilePlaceholder(nullptr);
  cmsSetProfileVersion(profile, 4.3);
  cmsSetDeviceClass(profile, cmsSigInputClass);
  cmsSetColorSpace(profile, cmsSigCmykData);
  cmsSetPCS(profile, cmsSigLabData);
  cmsWriteTag(profile, cmsSigAToB0Tag, table);
  cmsPipelineFree(table);
  return save_and_close(profile);
}

Rgba printed_cyan(BytesView profile) {
  Image image(1, 1);
  image.pixels[0] = {0, 255, 255, 255};
  convert_inks(image, profile);
  return image.pixels[0];
}

TEST(Profile, InksGoThroughTheirProfile) {
  EXPECT_EQ(printed_cyan({}), (Rgba{0, 255, 255, 255}));
  EXPECT_EQ(printed_cyan(grey_press()), (Rgba{119, 119, 119, 255}));
}

TEST(Profile, OnlyAnRgbProfileIsKeptAsItIs) {
  const Bytes srgb = save_and_close(cmsCreate_sRGBProfile());
  EXPECT_EQ(as_rgb_profile(srgb), srgb);
  EXPECT_THAT(as_rgb_profile(grey_press()), testing::IsEmpty());
  EXPECT_THAT(as_rgb_profile(Bytes(200, 'x')), testing::IsEmpty());
}

TEST(Profile, AGreyProfileLendsItsCurveAndItsDate) {
  cmsToneCurve* gamma = cmsBuildGamma(nullptr, 1.8);
  Bytes grey = save_and_close(cmsCreateGrayProfile(cmsD50_xyY(), gamma));
  cmsFreeToneCurve(gamma);
  constexpr std::size_t year = offsetof(cmsICCHeader, date) + 1;
  --grey[year];

  const Bytes bytes = as_rgb_profile(grey);
  cmsHPROFILE rgb = cmsOpenProfileFromMem(bytes.data(), bytes.size());
  ASSERT_NE(rgb, nullptr);
  EXPECT_EQ(bytes[year], grey[year]);
  EXPECT_EQ(cmsGetColorSpace(rgb), cmsSigRgbData);
  for (const auto tag : {cmsSigRedTRCTag, cmsSigGreenTRCTag, cmsSigBlueTRCTag}) {
    EXPECT_NEAR(cmsEstimateGamma(static_cast<cmsToneCurve*>(cmsReadTag(rgb, tag)), 0.01), 1.8,
                0.01);
  }
  cmsCloseProfile(rgb);
}

}  // namespace
}  // namespace kmeans
