// What the user sees: once, whatever the number of ranks, since only the root's console speaks.
#pragma once

#include <chrono>
#include <string_view>

namespace kmeans {

class Console {
 public:
  explicit Console(bool speaks) : speaks_(speaks) {}

  /// To standard output, as it is.
  void result(std::string_view text);

  /// One line each, to standard error.
  void note(std::string_view text);
  void warning(std::string_view text);
  void error(std::string_view text);
  /// Only with --verbose.
  void detail(std::string_view text);

  /// Whether it is time for `progress`: often on a terminal, every few seconds in a log.
  bool progress_due() const;
  /// `done` runs from 0 to 1.
  void progress(std::string_view text, double done);

  bool json = false;
  bool quiet = false;
  bool verbose = false;

 private:
  void line(std::string_view prefix, std::string_view text);
  void clear_bar();

  bool speaks_;
  bool bar_shown_ = false;
  std::chrono::steady_clock::time_point last_progress_ = std::chrono::steady_clock::now();
};

}  // namespace kmeans
