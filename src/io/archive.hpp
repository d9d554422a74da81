// The container of models and checkpoints; docs/commands.md describes it. Boost.Serialization's
// binary archives would not do: they differ between platforms and releases.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <type_traits>
#include <vector>

#include "core/bits.hpp"
#include "kmeans/matrix.hpp"

namespace kmeans {

struct ArchiveKind {
  /// Such as "model".
  std::string_view name;
  int version = 0;
  /// What to do about a file that cannot be read.
  std::string_view cure;
};

/// Writes values, or reads them: the same calls do both, so a format is spelled out once.
class Archive {
 public:
  /// Starts writing.
  explicit Archive(const ArchiveKind& kind);

  /// Starts reading the `bytes` of the file `path`. Throws `Error` unless they are an intact
  /// archive of this kind and version.
  Archive(const ArchiveKind& kind, std::string bytes, std::string path);

  /// The bytes of a file, of which only the start is read if that shows it to be of another kind.
  static std::string read_file(const ArchiveKind& kind, const std::string& path);

  /// Ends writing, and returns the whole file.
  std::string seal() &&;

  template <class... Values>
  void operator()(Values&... values) {
    (transfer(values), ...);
  }

  /// A count, then `transfer_item` for each item.
  template <class T, class Transfer>
  void list(std::vector<T>& items, Transfer transfer_item) {
    items.resize(transfer_length(items.size(), sizeof(std::uint64_t)));
    for (T& item : items) transfer_item(item);
  }

  /// Refuses the file as damaged unless `sound`.
  void require(bool sound) const;

 private:
  template <class T>
    requires std::is_integral_v<T> || std::is_enum_v<T>
  void transfer(T& value) {
    const std::uint64_t word = transfer_word(static_cast<std::uint64_t>(value));
    value = static_cast<T>(word);
    require(static_cast<std::uint64_t>(value) == word);
  }
  void transfer(double& value) {
    value = bit_cast<double>(transfer_word(bit_cast<std::uint64_t>(value)));
  }
  template <class T>
  void transfer(std::vector<T>& items) {
    list(items, [this](T& item) { transfer(item); });
  }
  void transfer(std::string& text);
  void transfer(Matrix& matrix);

  /// These write their argument and return it, or return what they read.
  std::uint64_t transfer_word(std::uint64_t word);
  std::size_t transfer_length(std::size_t length, std::size_t least_item_bytes);

  ArchiveKind kind_;
  std::string bytes_;
  std::string path_;
  bool reading_ = false;
  std::size_t position_ = 0;
};

}  // namespace kmeans
