// The formats of nearest-neighbour benchmarks: fvecs and fbin, and their kin of other types.
#include <fmt/format.h>

#include <array>
#include <cstdint>
#include <cstring>

#include "io/formats.hpp"

namespace kmeans {
namespace {

constexpr std::size_t count_bytes = 4;

std::size_t little_endian_count(const std::byte* bytes) {
  std::size_t count = 0;
  for (std::size_t i = count_bytes; i-- > 0;) count = count << 8 | std::size_t(bytes[i]);
  return count;
}

std::size_t count_at(const InputFile& file, std::size_t offset) {
  std::array<std::byte, count_bytes> bytes = {};
  file.read(offset, bytes);
  return little_endian_count(bytes.data());
}

class VecsSource : public ArraySource {
 public:
  VecsSource(const InputFile& file, Scalar scalar) : file_(file) {
    const std::size_t width = count_at(file, 0);
    stride_ = count_bytes + width * scalar.bytes;
    if (file.size() % stride_ != 0) {
      file.fail(
          fmt::format("is truncated or of another format: {} bytes are not a whole number of "
                      "rows of {} values; copy or write it again",
                      file.size(), width));
    }
    describe(file, scalar, file.size() / stride_, width);
  }

 private:
  void fetch(Range rows, std::span<std::byte> values) const override {
    Buffer<std::byte> stored(rows.size() * stride_);
    file_.read(rows.begin * stride_, stored);
    for (std::size_t i = 0; i < rows.size(); ++i) {
      const std::byte* row = &stored[i * stride_];
      if (little_endian_count(row) != layout_.width) {
        file_.fail(fmt::format("row {} has {} values, but the first has {}; all must be as long",
                               rows.begin + i + 1, little_endian_count(row), layout_.width));
      }
      std::memcpy(&values[i * stored_row_bytes()], row + count_bytes, stored_row_bytes());
    }
  }

  InputFile file_;
  std::size_t stride_ = 0;
};

class BinSource : public ArraySource {
 public:
  BinSource(const InputFile& file, Scalar scalar) : file_(file) {
    const std::size_t rows = count_at(file, 0);
    const std::size_t width = count_at(file, count_bytes);
    const std::size_t held = file.size() - 2 * count_bytes;
    if (saturating_product(rows * width, scalar.bytes) != held) {
      file.fail(
          fmt::format("is truncated or of another format: its header promises {} x {} "
                      "values, but it holds {}; copy it again, or correct the header",
                      rows, width, held / scalar.bytes));
    }
    describe(file, scalar, rows, width);
  }

 private:
  void fetch(Range rows, std::span<std::byte> values) const override {
    file_.read(2 * count_bytes + rows.begin * stored_row_bytes(), values);
  }

  InputFile file_;
};

}  // namespace

std::unique_ptr<RowSource> open_vecs(const InputFile& file, Scalar scalar) {
  return std::make_unique<VecsSource>(file, scalar);
}

std::unique_ptr<RowSource> open_bin(const InputFile& file, Scalar scalar) {
  return std::make_unique<BinSource>(file, scalar);
}

}  // namespace kmeans
