// Files that appear whole or not at all.
#pragma once

#include <cstddef>
#include <filesystem>
#include <functional>
#include <span>
#include <string>
#include <string_view>

namespace kmeans {

/// Writes out of sight, beside `path`, until `commit`; without that, nothing is left behind.
/// Nothing is buffered, so write large pieces. Failures throw an `Error` that names `path`.
class OutputFile {
 public:
  explicit OutputFile(std::filesystem::path path);
  ~OutputFile();
  OutputFile(const OutputFile&) = delete;
  OutputFile& operator=(const OutputFile&) = delete;

  void write(std::span<const std::byte> bytes);
  void write(std::string_view text) { write(std::as_bytes(std::span(text))); }

  /// Replaces the first bytes, for a header that is known only at the end.
  void rewrite_start(std::string_view text);

  /// Waits until the bytes would survive a power cut.
  void sync();

  /// Ends the writing. A full disk shows here at the latest.
  void close();

  /// Closes the file and gives it its name, replacing any file of that name.
  void commit();

  const std::filesystem::path& path() const { return path_; }

 private:
  /// Calls `create` with hidden names until it succeeds.
  void take_hidden_name(const std::function<bool(const char*)>& create);
  [[noreturn]] void fail() const;

  std::filesystem::path path_;
  /// Where `path_` leads, if it is a link. Empty for a device or pipe, which is written in place.
  std::filesystem::path target_;
  /// The file's name until it is committed, if it has one.
  std::filesystem::path hidden_;
  int descriptor_ = -1;
};

/// Whether `path` is one of `files` under any name. "-" stands for standard input.
bool is_among(const std::filesystem::path& path, std::span<const std::string> files);

/// Throws an `Error` if `path` is among `inputs`, if it exists and `overwrite` is not set, or if
/// it cannot be written. Call it before the work starts.
void check_output(const std::filesystem::path& path, std::span<const std::string> inputs,
                  bool overwrite);

}  // namespace kmeans
