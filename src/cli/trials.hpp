// Repeated fits, for timing.
#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string>

#include "cli/command.hpp"
#include "cli/summary.hpp"

namespace kmeans {

struct Trials {
  /// 0 without --trials.
  std::int64_t count = 0;
  std::string file;
  bool header_only = false;

  void declare(Options& options);
  void settle(const Options& options) const;

  /// Refuses a file that is one of `inputs` or cannot be written.
  void check_file(Job& job, std::span<const std::string> inputs) const;

  /// These print a line, and append it to the file if there is one.
  void print_header(Context& context) const;
  void print_row(Context& context, const FitSummary& fit, std::int64_t trial, double seconds) const;
};

}  // namespace kmeans
