#include "io/output_file.hpp"

#include <fcntl.h>
#include <fmt/core.h>
#include <sys/stat.h>
#include <unistd.h>

#include <cerrno>
#include <cstring>
#include <utility>

#include "kmeans/error.hpp"

namespace kmeans {

namespace fs = std::filesystem;

OutputFile::OutputFile(fs::path path) : path_(std::move(path)) {
  struct stat old{};
  const bool exists = ::stat(path_.c_str(), &old) == 0;
  if (exists && !S_ISREG(old.st_mode)) {
    descriptor_ = ::open(path_.c_str(), O_WRONLY | O_CLOEXEC);
    if (descriptor_ < 0) fail();
    return;
  }
  target_ = exists ? fs::canonical(path_) : path_;
  for (int attempt = 0; descriptor_ < 0; ++attempt) {
    hidden_ = target_.parent_path() / fmt::format(".kmeans-{}-{}.part", ::getpid(), attempt);
    descriptor_ = ::open(hidden_.c_str(), O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0666);
    if (descriptor_ < 0 && errno != EEXIST) fail();
  }
  // A private file stays private when it is replaced.
  if (exists) ::fchmod(descriptor_, old.st_mode & 0777);
}

OutputFile::~OutputFile() {
  if (descriptor_ >= 0) ::close(descriptor_);
  if (!hidden_.empty()) ::unlink(hidden_.c_str());
}

void OutputFile::write(std::span<const std::byte> bytes) {
  while (!bytes.empty()) {
    const ssize_t written = ::write(descriptor_, bytes.data(), bytes.size());
    if (written >= 0) {
      bytes = bytes.subspan(written);
    } else if (errno != EINTR) {
      fail();
    }
  }
}

void OutputFile::sync() {
  if (!hidden_.empty() && ::fsync(descriptor_) != 0) fail();
}

void OutputFile::close() {
  if (descriptor_ >= 0 && ::close(std::exchange(descriptor_, -1)) != 0) fail();
}

void OutputFile::commit() {
  close();
  if (!hidden_.empty() && ::rename(hidden_.c_str(), target_.c_str()) != 0) fail();
  hidden_.clear();
}

void OutputFile::fail() const {
  const int cause = errno;
  const bool full = cause == ENOSPC || cause == EDQUOT || cause == EFBIG;
  throw Error(fmt::format("cannot write {}: {}; {}", path_.string(), std::strerror(cause),
                          full              ? "free some space or choose another place"
                          : cause == ENOENT ? "create its folder first"
                                            : "choose another place"));
}

void check_output(const fs::path& path, std::span<const std::string> inputs, bool overwrite) {
  std::error_code ignored;
  if (fs::is_other(path, ignored)) return;
  if (fs::is_regular_file(path, ignored)) {
    for (const std::string& input : inputs) {
      if (fs::equivalent(path, input == "-" ? "/dev/stdin" : input, ignored)) {
        throw Error(fmt::format("{} is an input and would be replaced; choose another place",
                                path.string()));
      }
    }
    if (!overwrite) {
      throw Error(fmt::format("{} exists; add --overwrite to replace it", path.string()));
    }
  }
  const OutputFile trial(path);
}

}  // namespace kmeans
