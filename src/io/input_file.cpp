#include "io/input_file.hpp"

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include <cerrno>
#include <cstdint>
#include <cstdlib>
#include <cstring>
#include <filesystem>
#include <map>
#include <utility>

#include "core/buffer.hpp"
#include "kmeans/error.hpp"

namespace kmeans {
namespace {

template <class Call>
ssize_t uninterrupted(Call call) {
  ssize_t result = 0;
  do {
    result = call();
  } while (result < 0 && errno == EINTR);
  return result;
}

std::string system_problem(const std::string& what) { return what + ": " + std::strerror(errno); }

std::string spool_problem() {
  return system_problem("cannot be copied to a temporary file") +
         "; set TMPDIR to a folder with room, or save the input as a file";
}

}  // namespace

struct InputFile::State {
  int file = -1;
  /// Where the rest of `file` is still to come from.
  int pipe = -1;
  std::size_t size = 0;

  ~State() {
    if (file >= 0) close(file);
    if (pipe >= 0) close(pipe);
  }
};

void refuse_changed(const std::string& path) {
  throw Error(display_name(path) + ": changed while it was being read");
}

std::string display_name(const std::string& path) { return path == "-" ? "standard input" : path; }

bool is_pipe(const std::string& path) {
  std::error_code unreadable;
  return path == "-" || std::filesystem::is_other(path, unreadable);
}

InputFile::InputFile(const std::string& path) : name_(display_name(path)) {
  static std::map<std::string, std::shared_ptr<State>> pipes;
  if (const auto known = pipes.find(path); known != pipes.end()) {
    state_ = known->second;
    return;
  }
  state_ = std::make_shared<State>();
  state_->file = path == "-" ? dup(STDIN_FILENO) : open(path.c_str(), O_RDONLY | O_CLOEXEC);
  struct stat status = {};
  if (state_->file < 0 || fstat(state_->file, &status) != 0) fail(system_problem("cannot be read"));
  if (S_ISREG(status.st_mode) && lseek(state_->file, 0, SEEK_CUR) == 0) {
    state_->size = status.st_size;
    return;
  }
  state_->pipe = state_->file;
  std::error_code no_folder;
  std::string temporary = std::filesystem::temp_directory_path(no_folder) / "kmeans-XXXXXX";
  state_->file = no_folder ? -1 : mkstemp(temporary.data());
  if (state_->file < 0) fail(spool_problem());
  unlink(temporary.c_str());
  pipes[path] = state_;
}

void InputFile::spool(std::size_t bytes) const {
  State& state = *state_;
  if (state.pipe < 0) return;
  Buffer<char> buffer(std::size_t{1} << 16);
  while (state.pipe >= 0 && state.size < bytes) {
    const ssize_t got =
        uninterrupted([&] { return ::read(state.pipe, buffer.data(), buffer.size()); });
    if (got < 0) fail(system_problem("cannot be read"));
    if (got == 0) close(std::exchange(state.pipe, -1));
    for (ssize_t done = 0; done < got;) {
      const ssize_t put =
          uninterrupted([&] { return write(state.file, &buffer[done], got - done); });
      if (put < 0) fail(spool_problem());
      done += put;
    }
    state.size += got;
  }
}

std::size_t InputFile::size() const {
  spool(SIZE_MAX);
  return state_->size;
}

std::size_t InputFile::known_size() const { return state_->pipe < 0 ? state_->size : 0; }

std::size_t InputFile::read_some(std::size_t offset, std::span<std::byte> bytes) const {
  spool(offset + bytes.size());
  std::size_t done = 0;
  while (done < bytes.size()) {
    const ssize_t got = uninterrupted([&] {
      return pread(state_->file, &bytes[done], bytes.size() - done, off_t(offset + done));
    });
    if (got < 0) fail(system_problem("cannot be read"));
    if (got == 0) break;
    done += got;
  }
  return done;
}

void InputFile::read(std::size_t offset, std::span<std::byte> bytes) const {
  if (read_some(offset, bytes) < bytes.size()) fail("ends too early; copy or write it again");
}

std::string InputFile::text(std::size_t offset, std::size_t length) const {
  std::string text(length, '\0');
  text.resize(read_some(offset, std::as_writable_bytes(std::span(text))));
  return text;
}

void InputFile::fail(std::string_view problem) const {
  throw Error(name_ + ": " + std::string(problem));
}

}  // namespace kmeans
