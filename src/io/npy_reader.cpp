// NumPy's .npy format, versions 1 to 3.
#include <fmt/format.h>
#include <fmt/ranges.h>

#include <charconv>
#include <cstring>
#include <string_view>

#include "io/cells.hpp"
#include "io/formats.hpp"

namespace kmeans {
namespace {

constexpr std::size_t max_header_bytes = std::size_t{1} << 20;

/// The Python dictionary at the start of the file.
class NpyHeader {
 public:
  explicit NpyHeader(const InputFile& file) : file_(file) {
    const std::string start = file.text(0, 12);
    if (start.size() < 12) damaged();
    const int version = static_cast<unsigned char>(start[6]);
    if (version < 1 || version > 3) {
      file.fail(fmt::format("is NPY version {}; versions 1 to 3 can be read", version));
    }
    const std::size_t prefix = version == 1 ? 10 : 12;
    std::size_t length = 0;
    for (std::size_t i = prefix; i-- > 8;) length = length << 8 | std::uint8_t(start[i]);
    if (length > max_header_bytes) damaged();
    text_ = file.text(prefix, length);
    if (text_.size() < length) damaged();
    end = prefix + length;
  }

  Scalar scalar() const {
    const std::string_view rest = value("descr");
    if (rest.starts_with('[')) {
      file_.fail(
          "holds a structured array; save numpy.lib.recfunctions."
          "structured_to_unstructured(array) instead");
    }
    if (rest.empty()) damaged();
    const std::string_view type = rest.substr(1, rest.find(rest[0], 1) - 1);
    const std::string_view code = type.substr(type.find_first_of("<>|=") == 0 ? 1 : 0);
    for (const std::string_view known :
         {"f2", "f4", "f8", "i1", "i2", "i4", "i8", "u1", "u2", "u4", "u8", "b1"}) {
      if (code != known) continue;
      return {code[0] == 'b' ? 'u' : code[0], std::size_t(code[1] - '0'), type[0] == '>'};
    }
    file_.fail(
        fmt::format("holds {} ({}); save real numbers instead, as with "
                    "array.astype('float64')",
                    code.starts_with('c')   ? "complex numbers"
                    : code.starts_with('O') ? "Python objects"
                                            : "a type that cannot be clustered",
                    quote(type)));
  }

  bool fortran_order() const {
    const std::string_view rest = value("fortran_order");
    if (!rest.starts_with("True") && !rest.starts_with("False")) damaged();
    return rest.starts_with("True");
  }

  std::vector<std::size_t> shape() const {
    std::string_view rest = value("shape");
    if (!rest.starts_with('(')) damaged();
    std::vector<std::size_t> axes;
    for (rest = trim(rest.substr(1)); !rest.starts_with(')');) {
      const auto [stop, problem] =
          std::from_chars(rest.data(), rest.data() + rest.size(), axes.emplace_back());
      if (problem != std::errc()) damaged();
      rest.remove_prefix(stop - rest.data());
      // Python 2 wrote an L after long integers.
      rest.remove_prefix(std::min(rest.size(), rest.find_first_not_of("L, ")));
    }
    return axes;
  }

  std::size_t end = 0;

 private:
  [[noreturn]] void damaged() const {
    file_.fail("its NPY header is damaged or cut short; copy or write the file again");
  }

  /// The text from the value of `key` on.
  std::string_view value(std::string_view key) const {
    const std::size_t colon = text_.find(':', text_.find(key));
    if (colon == std::string::npos) damaged();
    return trim(std::string_view(text_).substr(colon + 1));
  }

  const InputFile& file_;
  std::string text_;
};

template <std::size_t size>
void spread(const std::byte* from, std::size_t count, std::byte* to, std::size_t stride) {
  for (std::size_t i = 0; i < count; ++i) std::memcpy(to + i * stride, from + i * size, size);
}

class NpySource : public ArraySource {
 public:
  explicit NpySource(const InputFile& file) : file_(file) {
    const NpyHeader header(file);
    const Scalar scalar = header.scalar();
    shape_ = header.shape();
    if (shape_.empty()) file.fail("holds a single number (a scalar), not rows; save a 2-D array");
    std::size_t width = 1;
    for (const std::size_t axis : std::span(shape_).subspan(1)) {
      width = saturating_product(width, axis);
    }
    offset_ = header.end;
    const std::size_t promised =
        saturating_product(saturating_product(shape_[0], width), scalar.bytes);
    const std::size_t held = file.size() - offset_;
    if (promised > held) {
      file.fail(
          fmt::format("is truncated: its header promises {} values, but it holds {}; copy or "
                      "write it again",
                      fmt::join(shape_, " x "), held / scalar.bytes));
    }
    if (promised < held) {
      file.fail(fmt::format("has {} bytes after its array of {} values; save one array a file",
                            held - promised, fmt::join(shape_, " x ")));
    }
    describe(file, scalar, shape_[0], width);
    by_column_ = header.fortran_order() && width > 1;
    shape_.erase(shape_.begin());
    std::erase(shape_, 1);
  }

 private:
  void fetch(Range rows, std::span<std::byte> values) const override {
    if (!by_column_) return file_.read(offset_ + rows.begin * stored_row_bytes(), values);
    const std::size_t size = scalar_.bytes;
    const auto spread_values = size == 1   ? spread<1>
                               : size == 2 ? spread<2>
                               : size == 4 ? spread<4>
                                           : spread<8>;
    Buffer<std::byte> column(rows.size() * size);
    for (std::size_t c = 0; c < layout_.width; ++c) {
      file_.read(offset_ + (stored_column(c) * *layout_.rows + rows.begin) * size, column);
      spread_values(column.data(), rows.size(), &values[c * size], stored_row_bytes());
    }
  }

  /// Columns are numbered as `reshape(rows, -1)` has them, last axis fastest, but Fortran order
  /// stores them first axis fastest.
  std::size_t stored_column(std::size_t column) const {
    std::size_t stored = 0;
    for (auto axis = shape_.rbegin(); axis != shape_.rend(); ++axis) {
      stored = stored * *axis + column % *axis;
      column /= *axis;
    }
    return stored;
  }

  InputFile file_;
  /// The axes of one row that are longer than 1.
  std::vector<std::size_t> shape_;
  std::size_t offset_ = 0;
  bool by_column_ = false;
};

}  // namespace

std::unique_ptr<RowSource> open_npy(const InputFile& file) {
  return std::make_unique<NpySource>(file);
}

}  // namespace kmeans
