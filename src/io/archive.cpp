#include "io/archive.hpp"

#include <fmt/format.h>
#include <zlib.h>

#include <array>
#include <cerrno>
#include <cstring>
#include <fstream>
#include <utility>

#include "kmeans/error.hpp"

namespace kmeans {
namespace {

constexpr std::size_t word_bytes = 8;

std::string signature(const ArchiveKind& kind) { return fmt::format("kmeans_mpi {} ", kind.name); }

std::string first_line(const ArchiveKind& kind) {
  return fmt::format("{}{}\n", signature(kind), kind.version);
}

std::uint64_t checksum(std::string_view bytes) {
  return crc32_z(0, reinterpret_cast<const Bytef*>(bytes.data()), bytes.size());
}

}  // namespace

Archive::Archive(const ArchiveKind& kind) : kind_(kind), bytes_(first_line(kind)) {}

Archive::Archive(const ArchiveKind& kind, std::string bytes, std::string path)
    : kind_(kind), bytes_(std::move(bytes)), path_(std::move(path)), reading_(true) {
  if (!bytes_.starts_with(signature(kind))) {
    throw Error(
        fmt::format("{} is not a kmeans_mpi {}, or is damaged; {}", path_, kind.name, kind.cure));
  }
  require(bytes_.size() >= first_line(kind).size() + word_bytes);
  const std::size_t length = position_ = bytes_.size() - word_bytes;
  require(transfer_word(0) == checksum({bytes_.data(), length}));
  if (!bytes_.starts_with(first_line(kind))) {
    throw Error(
        fmt::format("{} is a {} of another version than {}; use the kmeans_mpi that saved it",
                    path_, kind.name, kind.version));
  }
  bytes_.resize(length);
  position_ = first_line(kind).size();
}

std::string Archive::read_file(const ArchiveKind& kind, const std::string& path) {
  std::ifstream file(path, std::ios::binary);
  std::string bytes;
  std::array<char, 1 << 16> piece;
  while (file) {
    file.read(piece.data(), piece.size());
    bytes.append(piece.data(), file.gcount());
    if (!file.bad() && !bytes.starts_with(signature(kind))) return bytes;
  }
  if (file.eof()) return bytes;
  throw Error(fmt::format("cannot read {}: {}; {}", path, std::strerror(errno), kind.cure));
}

std::string Archive::seal() && {
  transfer_word(checksum(bytes_));
  return std::move(bytes_);
}

void Archive::require(bool sound) const {
  if (!sound) throw Error(fmt::format("the {} {} is damaged; {}", kind_.name, path_, kind_.cure));
}

void Archive::transfer(std::string& text) {
  const std::size_t length = transfer_length(text.size(), 1);
  if (reading_) {
    text = bytes_.substr(std::exchange(position_, position_ + length), length);
  } else {
    bytes_ += text;
  }
}

void Archive::transfer(Matrix& matrix) {
  (*this)(matrix.dimensions, matrix.values);
  require(matrix.count() * matrix.dimensions == matrix.values.size());
}

std::uint64_t Archive::transfer_word(std::uint64_t word) {
  if (!reading_) {
    for (std::size_t i = 0; i < word_bytes; ++i) bytes_ += static_cast<char>(word >> 8 * i);
    return word;
  }
  require(bytes_.size() - position_ >= word_bytes);
  word = 0;
  for (std::size_t i = 0; i < word_bytes; ++i) {
    word |= std::uint64_t{static_cast<unsigned char>(bytes_[position_++])} << 8 * i;
  }
  return word;
}

std::size_t Archive::transfer_length(std::size_t length, std::size_t least_item_bytes) {
  length = transfer_word(length);
  if (reading_) require(length <= (bytes_.size() - position_) / least_item_bytes);
  return length;
}

}  // namespace kmeans
