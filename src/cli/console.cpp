#include "cli/console.hpp"

#include <fmt/format.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <cstdio>
#include <cstring>
#include <string>

#include "kmeans/error.hpp"

namespace kmeans {
namespace {

using namespace std::chrono_literals;

bool on_terminal() {
  static const bool terminal = ::isatty(STDERR_FILENO) != 0;
  return terminal;
}

void print_to_stderr(std::string_view text) { std::fwrite(text.data(), 1, text.size(), stderr); }

}  // namespace

void Console::result(std::string_view text) {
  if (!speaks_) return;
  clear_bar();
  if (std::fwrite(text.data(), 1, text.size(), stdout) < text.size() || std::fflush(stdout) != 0) {
    throw Error(fmt::format("cannot write to standard output: {}", std::strerror(errno)));
  }
}

void Console::note(std::string_view text) { line("note: ", text); }
void Console::warning(std::string_view text) { line("warning: ", text); }
void Console::error(std::string_view text) { line("kmeans_mpi: error: ", text); }

void Console::detail(std::string_view text) {
  if (verbose) line("", text);
}

bool Console::progress_due() const {
  return speaks_ && !quiet && !verbose &&
         std::chrono::steady_clock::now() - last_progress_ > (on_terminal() ? 100ms : 5000ms);
}

void Console::progress(std::string_view text, double done) {
  if (!progress_due()) return;
  last_progress_ = std::chrono::steady_clock::now();
  if (!on_terminal()) return line("", text);
  // The line stays within 80 columns, or the carriage return would not reach its start.
  constexpr int width = 16;
  const auto filled = static_cast<std::size_t>(std::clamp(done, 0.0, 1.0) * width);
  print_to_stderr(fmt::format("\r[{:<{}}] {:.60}\x1b[K", std::string(filled, '#'), width, text));
  bar_shown_ = true;
}

void Console::line(std::string_view prefix, std::string_view text) {
  if (!speaks_) return;
  clear_bar();
  print_to_stderr(fmt::format("{}{}\n", prefix, text));
}

void Console::clear_bar() {
  if (bar_shown_) print_to_stderr("\r\x1b[K");
  bar_shown_ = false;
}

}  // namespace kmeans
