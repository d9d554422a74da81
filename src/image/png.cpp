#include <png.h>

#include <algorithm>
#include <cstring>
#include <new>

#include "image/codecs.hpp"
#include "image/jump.hpp"
#include "image/orientation.hpp"
#include "image/profile.hpp"

namespace kmeans {
namespace {

/// Chunks that libpng hands over unread, five bytes each. All but the last, which marks an
/// animation, go into the output.
constexpr png_byte raw_chunks[] = "gAMA\0cHRM\0sRGB\0cICP\0pHYs\0acTL";

/// Owns libpng's state for reading or writing one file.
struct Png {
  enum class Use { read, write };

  explicit Png(Use purpose)
      : use(purpose),
        errors(use == Use::read ? "the PNG image is damaged" : "cannot encode the PNG image") {
    const auto fail = [](png_structp from, const char* reason) {
      static_cast<ErrorJump*>(png_get_error_ptr(from))->fail(reason);
    };
    const auto ignore = [](png_structp /*from*/, const char* /*warning*/) {};
    const auto create = use == Use::read ? png_create_read_struct : png_create_write_struct;
    png = create(PNG_LIBPNG_VER_STRING, &errors, fail, ignore);
    info = png_create_info_struct(png);
    if (info == nullptr) throw std::bad_alloc();
    // `Image` checks the size, with a better message.
    png_set_user_limits(png, PNG_UINT_31_MAX, PNG_UINT_31_MAX);
    png_set_option(png, PNG_SKIP_sRGB_CHECK_PROFILE, PNG_OPTION_ON);
    png_set_keep_unknown_chunks(png, PNG_HANDLE_CHUNK_ALWAYS, raw_chunks, sizeof raw_chunks / 5);
  }
  ~Png() {
    use == Use::read ? png_destroy_read_struct(&png, &info, nullptr)
                     : png_destroy_write_struct(&png, &info);
  }
  Png(const Png&) = delete;
  Png& operator=(const Png&) = delete;

  Use use;
  ErrorJump errors;
  png_structp png = nullptr;
  png_infop info = nullptr;
};

void take_bytes(png_structp png, png_bytep into, std::size_t count) {
  BytesView& rest = *static_cast<BytesView*>(png_get_io_ptr(png));
  if (count > rest.size()) png_error(png, "the file ends early");
  std::memcpy(into, rest.data(), count);
  rest = rest.subspan(count);
}

void read_pixels(png_structp png, png_infop info, Image& image) {
  png_read_info(png, info);
  image = Image(png_get_image_width(png, info), png_get_image_height(png, info));
  png_set_expand(png);
  png_set_scale_16(png);
  png_set_gray_to_rgb(png);
  png_set_add_alpha(png, 255, PNG_FILLER_AFTER);
  const int passes = png_set_interlace_handling(png);
  png_read_update_info(png, info);
  for (int pass = 0; pass < passes; ++pass) {
    for (std::size_t y = 0; y < image.height; ++y) {
      png_read_row(png, reinterpret_cast<png_bytep>(image.row(y)), nullptr);
    }
  }
  png_read_end(png, info);
}

void read_metadata(png_structp png, png_infop info, Picture& picture) {
  png_charp name = nullptr;
  int compression = 0;
  png_bytep data = nullptr;
  png_uint_32 size = 0;
  if (png_get_iCCP(png, info, &name, &compression, &data, &size) != 0) {
    picture.appearance.profile = as_rgb_profile({data, size});
  }
  if (png_get_eXIf_1(png, info, &size, &data) != 0) {
    picture.image = upright(std::move(picture.image), exif_orientation({data, size}));
  }
  png_unknown_chunkp chunks = nullptr;
  const int count = png_get_unknown_chunks(png, info, &chunks);
  for (const png_unknown_chunk& chunk : std::span(chunks, count)) {
    const std::string type(chunk.name, chunk.name + 4);
    if (type == "acTL") {
      picture.animated = true;
    } else {
      picture.appearance.chunks.push_back({type, Bytes(chunk.data, chunk.data + chunk.size)});
    }
  }
}

void append_bytes(png_structp png, png_bytep from, std::size_t count) {
  Bytes& file = *static_cast<Bytes*>(png_get_io_ptr(png));
  try {
    file.insert(file.end(), from, from + count);
    return;
  } catch (const std::bad_alloc&) {  // NOLINT(bugprone-empty-catch): no jump may leave a handler
  }
  png_error(png, "out of memory");
}

bool fits_palette(const IndexedImage& image) {
  return image.palette.size() <= PNG_MAX_PALETTE_LENGTH;
}

/// One past the last entry that is not opaque.
int alpha_entries(const IndexedImage& image) {
  const auto last = std::find_if_not(image.palette.rbegin(), image.palette.rend(),
                                     [](Rgba entry) { return entry.opaque(); });
  return static_cast<int>(image.palette.rend() - last);
}

void set_format(png_structp png, png_infop info, const IndexedImage& image) {
  const auto set_header = [&](int depth, int type) {
    png_set_IHDR(png, info, image.width, image.height, depth, type, PNG_INTERLACE_NONE,
                 PNG_COMPRESSION_TYPE_DEFAULT, PNG_FILTER_TYPE_DEFAULT);
  };
  // Filters predict smooth values; repeats from a palette compress better as they are.
  png_set_filter(png, PNG_FILTER_TYPE_DEFAULT, PNG_FILTER_NONE);
  if (!fits_palette(image)) {
    return set_header(8, alpha_entries(image) > 0 ? PNG_COLOR_TYPE_RGBA : PNG_COLOR_TYPE_RGB);
  }
  const int size = static_cast<int>(image.palette.size());
  int depth = 1;
  while (size > 1 << depth) depth *= 2;
  set_header(depth, PNG_COLOR_TYPE_PALETTE);
  png_color colours[PNG_MAX_PALETTE_LENGTH];
  png_byte alphas[PNG_MAX_PALETTE_LENGTH];
  for (int i = 0; i < size; ++i) {
    const Rgba entry = image.palette[i];
    colours[i] = {entry.red, entry.green, entry.blue};
    alphas[i] = entry.alpha;
  }
  png_set_PLTE(png, info, colours, size);
  if (alpha_entries(image) > 0) png_set_tRNS(png, info, alphas, alpha_entries(image), nullptr);
}

void write_header(png_structp png, png_infop info, const Appearance& appearance) {
  if (!appearance.profile.empty()) {
    // A profile that libpng finds fault with is left out, as viewers would ignore it.
    png_set_benign_errors(png, 1);
    png_set_iCCP(png, info, "ICC profile", PNG_COMPRESSION_TYPE_BASE, appearance.profile.data(),
                 appearance.profile.size());
  }
  png_write_info_before_PLTE(png, info);
  for (const Appearance::Chunk& chunk : appearance.chunks) {
    png_write_chunk(png, reinterpret_cast<png_const_bytep>(chunk.name.c_str()), chunk.data.data(),
                    chunk.data.size());
  }
  png_write_info(png, info);
}

/// `row` has room for a row of `Rgba`.
void write_pixels(png_structp png, png_infop info, const IndexedImage& image, Bytes& row) {
  png_set_packing(png);
  if (png_get_color_type(png, info) == PNG_COLOR_TYPE_RGB) png_set_filler(png, 0, PNG_FILLER_AFTER);
  for (std::size_t y = 0; y < image.height; ++y) {
    const PaletteIndex* indices = &image.indices[y * image.width];
    if (fits_palette(image)) {
      std::copy_n(indices, image.width, row.begin());
    } else {
      for (std::size_t x = 0; x < image.width; ++x) {
        std::memcpy(&row[x * sizeof(Rgba)], &image.palette[indices[x]], sizeof(Rgba));
      }
    }
    png_write_row(png, row.data());
  }
  png_write_end(png, nullptr);
}

}  // namespace

Picture decode_png(BytesView file) {
  Png reader(Png::Use::read);
  Picture picture;
  reader.errors.guard([&] {
    png_set_read_fn(reader.png, &file, take_bytes);
    // By default libpng would drop a damaged tRNS or iCCP chunk, and with it change the picture.
    png_set_crc_action(reader.png, PNG_CRC_ERROR_QUIT, PNG_CRC_ERROR_QUIT);
    read_pixels(reader.png, reader.info, picture.image);
  });
  read_metadata(reader.png, reader.info, picture);
  return picture;
}

Bytes encode_png(const IndexedImage& image, const Appearance& appearance) {
  Png writer(Png::Use::write);
  Bytes file;
  Bytes row(image.width * sizeof(Rgba));
  writer.errors.guard([&] {
    png_set_write_fn(writer.png, &file, append_bytes, [](png_structp /*nothing to flush*/) {});
    set_format(writer.png, writer.info, image);
    write_header(writer.png, writer.info, appearance);
    write_pixels(writer.png, writer.info, image, row);
  });
  return file;
}

}  // namespace kmeans
