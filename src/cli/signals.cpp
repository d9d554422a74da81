#include "cli/signals.hpp"

#include <atomic>
#include <csignal>
#include <initializer_list>

namespace kmeans {
namespace {

std::atomic<bool> signalled = false;
static_assert(std::atomic<bool>::is_always_lock_free);

}  // namespace

void catch_stop_signals() {
  for (const int signal : {SIGUSR1, SIGTERM, SIGINT}) {
    struct sigaction action{};
    action.sa_handler = [](int) { signalled = true; };
    // Slurm and mpiexec may both send a signal, but a second Ctrl-C means "now".
    action.sa_flags = static_cast<int>(signal == SIGINT ? SA_RESTART | SA_RESETHAND : SA_RESTART);
    sigaction(signal, &action, nullptr);
  }
}

bool stop_signalled() { return signalled; }

}  // namespace kmeans
