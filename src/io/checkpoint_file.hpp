#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "kmeans/observer.hpp"

namespace kmeans {

/// A setting that changes the answer, as it would be typed.
struct Setting {
  std::string name;
  std::string value;
  bool operator==(const Setting&) const = default;
};

/// What tells one run from another. It holds nothing of the run's layout or time.
struct RunIdentity {
  std::uint64_t rows = 0;
  std::uint64_t dimensions = 0;
  /// A hash of every value and weight, with its place.
  std::uint64_t data = 0;
  std::vector<Setting> settings;

  /// Sixteen hexadecimal digits.
  std::string fingerprint() const;
};

struct SavedCheckpoint {
  RunIdentity identity;
  /// Apart from the settings, since a resumed run may raise it.
  std::int64_t max_iterations = 0;
  /// Whether any fit so far has reached that cap.
  bool capped = false;
  Checkpoint state;
};

std::string encode_checkpoint(SavedCheckpoint saved);

/// These throw an `Error` that names `path`.
std::string read_checkpoint_bytes(const std::string& path);
SavedCheckpoint decode_checkpoint(std::string bytes, const std::string& path);

}  // namespace kmeans
