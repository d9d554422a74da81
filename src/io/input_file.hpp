#pragma once

#include <cstddef>
#include <memory>
#include <span>
#include <string>
#include <string_view>

namespace kmeans {

/// How messages name `path`.
std::string display_name(const std::string& path);

[[noreturn]] void refuse_changed(const std::string& path);

/// Whether `path` is standard input, a pipe or a device, which only one process can read.
bool is_pipe(const std::string& path);

/// A file's bytes, in any order. What is read from a pipe is kept in a nameless temporary file for
/// the rest of the run, so that a pipe too can be opened and read again. Copies share the file.
class InputFile {
 public:
  explicit InputFile(const std::string& path);

  const std::string& name() const { return name_; }

  /// Reads a pipe to its end. From then on, threads may read side by side.
  std::size_t size() const;

  /// The size, or 0 for a pipe that has not ended.
  std::size_t known_size() const;

  /// Returns the bytes read: fewer than asked for only at the end of the file.
  std::size_t read_some(std::size_t offset, std::span<std::byte> bytes) const;
  void read(std::size_t offset, std::span<std::byte> bytes) const;

  /// At most `length` bytes.
  std::string text(std::size_t offset, std::size_t length) const;

  /// Throws an `Error` that names the file.
  [[noreturn]] void fail(std::string_view problem) const;

 private:
  struct State;
  void spool(std::size_t bytes) const;

  std::string name_;
  std::shared_ptr<State> state_;
};

}  // namespace kmeans
