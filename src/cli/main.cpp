#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <csignal>
#include <filesystem>

#include "cli/command.hpp"
#include "cli/signals.hpp"
#include "core/collectives.hpp"
#include "core/threads.hpp"
#include "kmeans/runtime.hpp"
#include "parallel/launch.hpp"

namespace kmeans {
namespace {

struct Entry {
  std::string_view name;
  std::unique_ptr<Command> (*make)();
};

/// The first is the default.
constexpr Entry commands[] = {
    {"fit", fit_command},            //
    {"predict", predict_command},    //
    {"sweep", sweep_command},        //
    {"generate", generate_command},  //
    {"compare", compare_command},    //
#ifdef KMEANS_WITH_IMAGES
    {"quantize", quantize_command},  //
#endif
};

std::string overview() {
  std::string text = "kmeans_mpi: exact, fast k-means for laptops and clusters\n\n";
  text += "Usage: kmeans_mpi [COMMAND] [ARGUMENTS] [OPTIONS]\n\nCommands:\n";
  for (const Entry& entry : commands) {
    text += fmt::format("  {:<10}{}\n", entry.name, entry.make()->help().purpose);
  }
  return text + "\nThe default command is fit. `kmeans_mpi COMMAND --help` explains each.\n";
}

std::string version() {
  return fmt::format(
      "kmeans_mpi {}\nMPI: {}\nSIMD built: {}\nSIMD supported: {}\nSIMD chosen: {}\n",
      KMEANS_VERSION, mpi_version(), fmt::join(built_simd(), " "), fmt::join(supported_simd(), " "),
      chosen_simd());
}

/// Such a word would otherwise pass for an input of the default command.
void refuse_misspelt_command(const std::string& word) {
  std::vector<std::string_view> names;
  for (const Entry& entry : commands) names.push_back(entry.name);
  const std::string_view meant = closest(word, names);
  if (meant.empty() || word.starts_with('-') || std::filesystem::exists(word)) return;
  throw UsageError(fmt::format("there is no command or file '{}'; did you mean {}?", word, meant));
}

/// One command line.
class Invocation {
 public:
  explicit Invocation(std::vector<std::string> words) : bare_(words.empty()) {
    if (!bare_ && words.front() == "help") {
      words.erase(words.begin());
      help_ = true;
    }
    for (const Entry& entry : commands) {
      if (!words.empty() && words.front() == entry.name) named_ = &entry;
    }
    if (named_ != nullptr) words.erase(words.begin());
    command_ = entry().make();
    command_->declare(options_);
    declare_common_options();
    mistake_ = failure_of([&] {
      if (named_ == nullptr && !words.empty()) refuse_misspelt_command(words.front());
      options_.parse(words);
    });
  }

  bool keeps_checkpoints() const { return options_.given("checkpoint"); }

  /// Reports a `SharedError`; any other exception passes.
  Exit run(Job& job) {
    Console console(job.is_root());
    console.json = json_;
    console.quiet = quiet_;
    console.verbose = verbose_;
    try {
      return dispatch(job, console);
    } catch (const UsageError& error) {
      console.error(fmt::format("{} (see kmeans_mpi {} --help)", error.what(), entry().name));
      return Exit::usage;
    } catch (const SharedError& error) {
      console.error(error.what());
      return Exit::failed;
    }
  }

 private:
  const Entry& entry() const { return named_ != nullptr ? *named_ : commands[0]; }

  void declare_common_options() {
    constexpr int max_threads = 4096;
    const auto choose_simd = [](const std::string& name) {
      if (failure_of([&] { limit_simd(name); }).empty()) return;
      throw UsageError(fmt::format("one of {}", fmt::join(built_simd(), ", ")));
    };
    options_.section("General");
    options_.count("threads", "N", threads_, 1, max_threads,
                   "threads per rank (default: OMP_NUM_THREADS, else the rank's share of cores)");
    options_.custom("simd", "NAME", choose_simd,
                    "the highest instruction set to use; --version lists them");
    options_.flag("json", json_, "print the summary as JSON");
    options_.flag("quiet,q", quiet_, "show no progress");
    options_.flag("verbose,v", verbose_, command_->help().verbose);
    options_.flag("help,h", help_, "show this help");
    options_.flag("version", version_, "show the version, MPI library and instruction sets");
  }

  Exit dispatch(Job& job, Console& console) {
    // Nodes may see different files, and so differ on what is a mistake.
    if (const std::string mistake = failure_of([&] { agree(job, mistake_); }); !mistake.empty()) {
      throw UsageError(mistake);
    }
    if (help_ || version_) {
      console.result(help_ ? help() : version());
      return Exit::done;
    }
    if (bare_) {
      console.result(fmt::format("{}\nExamples:\n{}", overview(), command_->help().examples));
      return Exit::usage;
    }
    if (quiet_) options_.refuse({"verbose"}, "contradicts --quiet");
    if (const std::string warning = set_up_threads(job, threads_); !warning.empty()) {
      console.warning(warning);
    }
    Context context{job, console, options_};
    // Once for the whole command, since waking OpenMP's threads can take milliseconds.
    Exit status = Exit::failed;
    with_threads([&] { status = command_->run(context); });
    return status;
  }

  std::string help() const {
    const Command::Help help = command_->help();
    return fmt::format("{}Usage: kmeans_mpi {}\n\n{}.\n\nExamples:\n{}{}",
                       named_ != nullptr ? "" : overview() + "\n", help.usage, help.purpose,
                       help.examples, options_.help());
  }

  bool bare_;
  const Entry* named_ = nullptr;
  std::unique_ptr<Command> command_;
  Options options_;
  /// Held back until the ranks know which of them speaks.
  std::string mistake_;
  std::optional<int> threads_;
  bool json_ = false;
  bool quiet_ = false;
  bool verbose_ = false;
  bool help_ = false;
  bool version_ = false;
};

}  // namespace
}  // namespace kmeans

int main(int count, char** words) {
  using namespace kmeans;
  // A file size limit then fails a write, as a full disk does.
  std::signal(SIGXFSZ, SIG_IGN);
  std::unique_ptr<Job> job;
  Exit status = Exit::failed;
  const std::string failure = failure_of([&] {
    Invocation invocation({words + std::min(count, 1), words + count});
    if (invocation.keeps_checkpoints()) catch_stop_signals();
    job = start_job();
    status = invocation.run(*job);
  });
  if (failure.empty()) return static_cast<int>(status);
  Console(/*speaks=*/true).error(failure);
  // The other ranks know nothing of this failure, and would wait for ever.
  if (job && job->size() > 1) job->abort(static_cast<int>(Exit::failed));
  return static_cast<int>(Exit::failed);
}
