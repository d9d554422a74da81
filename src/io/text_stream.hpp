#pragma once

#include <cstddef>
#include <memory>
#include <string_view>

#include "core/buffer.hpp"
#include "io/input_file.hpp"
#include "io/records.hpp"

namespace kmeans {

inline constexpr std::string_view gzip_magic = "\x1f\x8b";
inline constexpr std::size_t max_line_bytes = std::size_t{64} << 20;

/// The text of a file, gzipped or not, in pieces of whole records.
class TextStream {
 public:
  explicit TextStream(const InputFile& file);
  ~TextStream();

  /// The first lines, to learn the table's form from; it ends in a line end. Each call shows more.
  std::string_view head();
  bool head_can_grow() const { return !ended_ && pending_.size() <= max_line_bytes; }

  /// Passes over this much of the head.
  void discard(std::size_t bytes);

  /// Replaces `piece` by the next records. Returns false if there is one of over `max_line_bytes`.
  bool read(Dialect dialect, Buffer<char>& piece);

  /// Whether there is nothing but what `head` has shown, or nothing more for `read`.
  bool ended() const { return ended_; }
  bool exhausted() const { return ended_ && pending_.empty(); }

  /// Of the whole text, going by what was read so far; 0 if there is no telling.
  std::size_t estimated_bytes() const;

 private:
  class Inflater;
  void append(Buffer<char>& text, std::size_t bytes);

  InputFile file_;
  std::unique_ptr<Inflater> inflater_;
  /// Read, but not yet handed out.
  Buffer<char> pending_;
  std::size_t text_bytes_ = 0;
  bool ended_ = false;
};

}  // namespace kmeans
