#include "image/codecs.hpp"

#include <cerrno>
#include <cstring>
#include <fstream>
#include <string_view>

#include "kmeans/error.hpp"

namespace kmeans {

Picture read_image(const std::string& path) {
  std::ifstream stream(path, std::ios::binary);
  Bytes file;
  const auto read_more = [&] {
    const std::size_t known = file.size();
    file.resize(2 * known + (1 << 16));
    stream.read(reinterpret_cast<char*>(&file[known]), std::streamsize(file.size() - known));
    if (stream.fail() && !stream.eof()) throw Error(std::strerror(errno));
    file.resize(known + stream.gcount());
  };
  // The start alone decides, so a huge file of another kind is refused at once.
  read_more();
  const std::string_view start(reinterpret_cast<const char*>(file.data()), file.size());
  const bool png = start.starts_with("\x89PNG");
  if (start.empty()) throw Error("the file is empty");
  if (!png && !start.starts_with("\xff\xd8")) {
    throw Error("not a PNG or JPEG image; convert it to one of those first");
  }
  while (!stream.eof()) read_more();
  return png ? decode_png(file) : decode_jpeg(file);
}

}  // namespace kmeans
