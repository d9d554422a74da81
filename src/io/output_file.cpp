#include "io/output_file.hpp"

#include <fcntl.h>
#include <fmt/format.h>
#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <cstring>
#include <utility>

#include "core/platform.hpp"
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
  target_ = exists ? fs::canonical(path_) : fs::absolute(path_);
  if (exists && ::access(target_.c_str(), W_OK) != 0) fail();
  descriptor_ = open_nameless(target_.parent_path().c_str());
  if (descriptor_ < 0) {
    take_hidden_name([&](const char* name) {
      descriptor_ = ::open(name, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0666);
      return descriptor_ >= 0;
    });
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

void OutputFile::rewrite_start(std::string_view text) {
  if (::pwrite(descriptor_, text.data(), text.size(), 0) != std::ssize(text)) fail();
}

void OutputFile::sync() {
  if (!target_.empty() && ::fsync(descriptor_) != 0) fail();
}

void OutputFile::close() {
  if (descriptor_ < 0) return;
  if (!target_.empty() && hidden_.empty()) {
    take_hidden_name([&](const char* name) { return name_file(descriptor_, name); });
  }
  if (::close(std::exchange(descriptor_, -1)) != 0) fail();
}

void OutputFile::commit() {
  close();
  if (!hidden_.empty() && ::rename(hidden_.c_str(), target_.c_str()) != 0) fail();
  hidden_.clear();
}

void OutputFile::take_hidden_name(const std::function<bool(const char*)>& create) {
  for (int attempt = 0; hidden_.empty(); ++attempt) {
    fs::path name = target_.parent_path() / fmt::format(".kmeans-{}-{}.part", ::getpid(), attempt);
    if (create(name.c_str())) {
      hidden_ = std::move(name);
    } else if (errno != EEXIST) {
      fail();
    }
  }
}

void OutputFile::fail() const {
  const int cause = errno;
  const bool full = cause == ENOSPC || cause == EDQUOT || cause == EFBIG;
  throw Error(fmt::format("cannot write {}: {}; {}", path_.string(), std::strerror(cause),
                          full              ? "free some space or choose another place"
                          : cause == ENOENT ? "create its folder first"
                                            : "choose another place"));
}

bool is_among(const fs::path& path, std::span<const std::string> files) {
  return std::ranges::any_of(files, [&](const std::string& file) {
    std::error_code ignored;
    return fs::equivalent(path, file == "-" ? "/dev/stdin" : file, ignored);
  });
}

void check_output(const fs::path& path, std::span<const std::string> inputs, bool overwrite) {
  std::error_code ignored;
  if (fs::is_other(path, ignored)) return;
  if (is_among(path, inputs)) {
    throw Error(
        fmt::format("{} is an input and would be replaced; choose another place", path.string()));
  }
  if (fs::is_regular_file(path, ignored) && !overwrite) {
    throw Error(fmt::format("{} exists; add --overwrite to replace it", path.string()));
  }
  const OutputFile trial(path);
}

}  // namespace kmeans
