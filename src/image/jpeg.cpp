#include <cstdio>  // jpeglib.h needs FILE.
// clang-format off
#include <jpeglib.h>
#include <jerror.h>
// clang-format on

#include <cstdlib>
#include <string_view>

#include "image/codecs.hpp"
#include "image/jump.hpp"
#include "image/orientation.hpp"
#include "image/profile.hpp"

namespace kmeans {
namespace {

constexpr int exif_marker = JPEG_APP0 + 1;
constexpr int profile_marker = JPEG_APP0 + 2;
/// Encoders write about ten scans. Each visits the whole image, however few bytes it takes.
constexpr int max_scans = 500;

ErrorJump& errors_of(j_common_ptr jpeg) { return *static_cast<ErrorJump*>(jpeg->client_data); }

[[noreturn]] void fail(j_common_ptr jpeg) {
  char reason[JMSG_LENGTH_MAX];
  jpeg->err->format_message(jpeg, reason);
  errors_of(jpeg).fail(reason);
}

/// Whether the last warning is of a quirk that leaves the pixels whole.
bool harmless(const jpeg_decompress_struct& jpeg) {
  switch (jpeg.err->msg_code) {
    case JWRN_ADOBE_XFORM:
    case JWRN_BOGUS_ICC:
    case JWRN_JFIF_MAJOR:
    case JWRN_NOT_SEQUENTIAL:
      return true;
    case JWRN_EXTRANEOUS_DATA:
      // Cameras pad with zeros. Other bytes left after a scan show that decoding lost its place.
      return jpeg.input_scan_number == 0 || jpeg.src->next_input_byte[-1] == 0;
    default:
      return false;
  }
}

/// libjpeg only warns of lost data, and paints over it.
void fail_on_damage(j_common_ptr jpeg, int level) {
  if (level < 0 && !harmless(*reinterpret_cast<j_decompress_ptr>(jpeg))) fail(jpeg);
}

void limit_scans(j_common_ptr jpeg) {
  if (reinterpret_cast<j_decompress_ptr>(jpeg)->input_scan_number > max_scans) {
    errors_of(jpeg).fail("too many scans");
  }
}

class JpegReader {
 public:
  JpegReader() {
    jpeg_.err = jpeg_std_error(&handlers_);
    jpeg_.client_data = &errors_;
    handlers_.error_exit = fail;
    handlers_.emit_message = fail_on_damage;
    progress_.progress_monitor = limit_scans;
  }
  ~JpegReader() { jpeg_destroy_decompress(&jpeg_); }
  JpegReader(const JpegReader&) = delete;
  JpegReader& operator=(const JpegReader&) = delete;

  Picture read(BytesView file) {
    errors_.guard([&] { read_header(file); });
    const int orientation = exif_orientation(exif());
    const Bytes profile = read_profile();
    const bool inks = jpeg_.out_color_space == JCS_CMYK;
    if (!inks) jpeg_.out_color_space = JCS_EXT_RGBA;

    Image image(jpeg_.image_width, jpeg_.image_height);
    errors_.guard([&] { read_pixels(image); });
    if (inks) convert_inks(image, profile);
    return {upright(std::move(image), orientation), {as_rgb_profile(profile), {}}};
  }

 private:
  void read_header(BytesView file) {
    jpeg_create_decompress(&jpeg_);
    jpeg_.progress = &progress_;
    jpeg_mem_src(&jpeg_, file.data(), file.size());
    for (const int marker : {exif_marker, profile_marker})
      jpeg_save_markers(&jpeg_, marker, 0xffff);
    jpeg_read_header(&jpeg_, TRUE);
  }

  BytesView exif() const {
    constexpr std::string_view label("Exif\0\0", 6);
    for (const auto* marker = jpeg_.marker_list; marker != nullptr; marker = marker->next) {
      const std::string_view text(reinterpret_cast<const char*>(marker->data), marker->data_length);
      if (marker->marker == exif_marker && text.starts_with(label)) {
        return BytesView(marker->data, marker->data_length).subspan(label.size());
      }
    }
    return {};
  }

  Bytes read_profile() {
    JOCTET* data = nullptr;
    unsigned size = 0;
    errors_.guard([&] { jpeg_read_icc_profile(&jpeg_, &data, &size); });
    Bytes profile(data, data + size);
    std::free(data);
    return profile;
  }

  void read_pixels(Image& image) {
    jpeg_start_decompress(&jpeg_);
    while (jpeg_.output_scanline < jpeg_.output_height) {
      auto* row = reinterpret_cast<JSAMPROW>(image.row(jpeg_.output_scanline));
      jpeg_read_scanlines(&jpeg_, &row, 1);
    }
    jpeg_finish_decompress(&jpeg_);
  }

  ErrorJump errors_{"the JPEG image is damaged or of an unsupported kind"};
  jpeg_error_mgr handlers_{};
  jpeg_progress_mgr progress_{};
  jpeg_decompress_struct jpeg_{};
};

}  // namespace

Picture decode_jpeg(BytesView file) { return JpegReader().read(file); }

}  // namespace kmeans
