#pragma once

#include <memory>
#include <string_view>

#include "cli/console.hpp"
#include "cli/options.hpp"
#include "parallel/job.hpp"

namespace kmeans {

enum class Exit { done = 0, failed = 1, usage = 2, stopped = 75 };

/// What a command runs in. --threads, --simd, --json, --quiet and --verbose are already applied.
struct Context {
  Job& job;
  Console& console;
  const Options& options;
};

/// Runs on every rank. A `SharedError` is printed once and all ranks end in good order. Any other
/// exception aborts the job, so wrap what one rank can fail at in `together` or `Job::on_root`.
class Command {
 public:
  struct Help {
    /// What follows "kmeans_mpi".
    std::string_view usage;
    /// One line, without a full stop.
    std::string_view purpose;
    /// Lines indented by two spaces.
    std::string_view examples;
    /// What --verbose does, if it is not this.
    const char* verbose = "show a line an iteration, if the command fits";
  };

  virtual ~Command() = default;
  virtual Help help() const = 0;
  virtual void declare(Options& options) = 0;
  virtual Exit run(Context& context) = 0;
};

std::unique_ptr<Command> fit_command();
std::unique_ptr<Command> predict_command();
std::unique_ptr<Command> sweep_command();
std::unique_ptr<Command> generate_command();
std::unique_ptr<Command> compare_command();
std::unique_ptr<Command> quantize_command();

}  // namespace kmeans
