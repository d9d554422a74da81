#include "image/image.hpp"

#include <string>

#include "kmeans/error.hpp"

namespace kmeans {

Image::Image(std::size_t columns, std::size_t rows) : width(columns), height(rows) {
  if (width == 0 || height == 0) throw Error("the image has no pixels");
  if (width > max_image_side || height > max_image_side || width > max_image_pixels / height) {
    throw Error("the image is " + std::to_string(width) + " x " + std::to_string(height) +
                " pixels, past the limit of " + std::to_string(max_image_pixels) + " in all and " +
                std::to_string(max_image_side) + " a side; scale it down first");
  }
  pixels.resize(width * height);
}

}  // namespace kmeans
