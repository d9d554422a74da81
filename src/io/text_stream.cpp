#include "io/text_stream.hpp"

#include <zlib.h>

#include <algorithm>
#include <cstring>
#include <new>

namespace kmeans {
namespace {

/// Small enough for the text and its numbers to stay in one core's cache.
constexpr std::size_t piece_bytes = std::size_t{128} << 10;

std::string_view view(const Buffer<char>& text) { return {text.data(), text.size()}; }

void assign(Buffer<char>& to, std::string_view text) {
  to.resize(text.size());
  text.copy(to.data(), text.size());
}

/// A stray control character in a cell is harmless; UTF-16 and binary files are full of them.
bool is_text(std::string_view bytes) {
  const std::size_t controls =
      std::count_if(bytes.begin(), bytes.end(), [](unsigned char c) { return c < '\t'; });
  return controls <= 1 + bytes.size() / 64;
}

/// Up to the last line end. A CR at the very end may be half of one.
std::string_view whole_lines(std::string_view text) {
  if (text.ends_with('\r')) text.remove_suffix(1);
  return text.substr(0, text.find_last_of("\r\n") + 1);
}

std::string_view whole_records(std::string_view text, Dialect dialect) {
  text = whole_lines(text);
  if (text.find('"') == std::string_view::npos) return text;
  // The last record may go on beyond the text.
  const char* last = text.data();
  for (RecordScanner scanner(text, dialect); !scanner.done(); scanner.skip()) last = scanner.at;
  return text.substr(0, last - text.data());
}

}  // namespace

class TextStream::Inflater {
 public:
  explicit Inflater(const InputFile& file) : file_(file) {
    constexpr int gzip_only = 16;
    if (inflateInit2(&stream_, MAX_WBITS + gzip_only) != Z_OK) throw std::bad_alloc();
  }
  ~Inflater() { inflateEnd(&stream_); }

  std::size_t read_some(std::span<std::byte> text) {
    stream_.next_out = reinterpret_cast<Bytef*>(text.data());
    stream_.avail_out = text.size();
    while (stream_.avail_out > 0) {
      if (stream_.avail_in == 0) {
        stream_.next_in = reinterpret_cast<Bytef*>(packed_.data());
        stream_.avail_in = file_.read_some(offset_, packed_);
        offset_ += stream_.avail_in;
      }
      if (stream_.avail_in == 0 && between_members_) break;
      const int status = inflate(&stream_, Z_NO_FLUSH);
      between_members_ = status == Z_STREAM_END;
      if (between_members_) {
        inflateReset(&stream_);
      } else if (status != Z_OK) {
        file_.fail("its gzip data is truncated or damaged; copy or write the file again");
      }
    }
    return text.size() - stream_.avail_out;
  }

  std::size_t consumed() const { return offset_ - stream_.avail_in; }

 private:
  InputFile file_;
  z_stream stream_ = {};
  Buffer<std::byte> packed_ = Buffer<std::byte>(piece_bytes);
  std::size_t offset_ = 0;
  bool between_members_ = false;
};

TextStream::TextStream(const InputFile& file) : file_(file) {
  if (file.text(0, gzip_magic.size()) == gzip_magic) inflater_ = std::make_unique<Inflater>(file);
}

TextStream::~TextStream() = default;

void TextStream::append(Buffer<char>& text, std::size_t bytes) {
  const std::size_t start = text.size();
  text.resize(start + bytes);
  const std::span<std::byte> room = std::as_writable_bytes(std::span(text).subspan(start));
  const std::size_t got =
      inflater_ ? inflater_->read_some(room) : file_.read_some(text_bytes_, room);
  text_bytes_ += got;
  text.resize(start + got);
  ended_ = got < bytes;
  if (ended_ && !view(text).ends_with('\n')) text.push_back('\n');
}

std::string_view TextStream::head() {
  append(pending_, std::max(piece_bytes, pending_.size()));
  if (!is_text(view(pending_).substr(0, piece_bytes))) {
    file_.fail(
        "is not ASCII-compatible text, nor a binary format that can be read; if it is "
        "UTF-16, save it as UTF-8 or run: iconv -f UTF-16 -t UTF-8");
  }
  return whole_lines(view(pending_));
}

void TextStream::discard(std::size_t bytes) {
  pending_.erase(pending_.begin(), pending_.begin() + static_cast<std::ptrdiff_t>(bytes));
}

bool TextStream::read(Dialect dialect, Buffer<char>& piece) {
  assign(piece, view(pending_));
  pending_.clear();
  for (std::size_t more = piece_bytes; !ended_; more = piece.size()) {
    append(piece, more);
    if (ended_) break;
    const std::size_t whole = whole_records(view(piece), dialect).size();
    if (whole > 0) {
      assign(pending_, view(piece).substr(whole));
      piece.resize(whole);
      break;
    }
    if (piece.size() > max_line_bytes) return false;
  }
  return true;
}

std::size_t TextStream::estimated_bytes() const {
  if (!inflater_) return file_.known_size();
  return static_cast<std::size_t>(double(file_.known_size()) * double(text_bytes_) /
                                  double(std::max<std::size_t>(inflater_->consumed(), 1)));
}

}  // namespace kmeans
