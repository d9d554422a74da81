#include "cli/checkpointer.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <filesystem>
#include <numeric>
#include <utility>

#include "cli/profiler.hpp"
#include "cli/signals.hpp"
#include "core/collectives.hpp"
#include "core/random.hpp"
#include "core/rows.hpp"
#include "core/threads.hpp"
#include "io/output_file.hpp"

namespace kmeans {
namespace {

/// The sum of a hash of each value and its place. Sums commute, so shards may be cut anywhere.
std::uint64_t hash_values(const RowsView& rows, std::size_t first_row) {
  std::vector<std::uint64_t> sums(thread_count());
  const std::size_t first = first_row * rows.dimensions;
  with_element_type(rows.element, [&]<class T>(T) {
    const T* values = static_cast<const T*>(rows.data);
    parallel_ranges(rows.count * rows.dimensions, 1 << 16, [&](Range range, std::size_t thread) {
      std::uint64_t sum = 0;
      for (std::size_t i = range.begin; i < range.end; ++i) {
        sum += mix(bit_cast<std::uint64_t>(static_cast<double>(values[i])) + mix(first + i + 1));
      }
      sums[thread] += sum;
    });
  });
  return std::accumulate(sums.begin(), sums.end(), std::uint64_t{0});
}

double clock_seconds(std::string_view text) {
  double days = 0;
  if (const std::size_t dash = text.find('-'); dash != std::string_view::npos) {
    days = static_cast<double>(parse_count(text.substr(0, dash), 0, unlimited));
    text.remove_prefix(dash + 1);
  }
  const std::size_t first = text.find(':');
  const std::size_t last = text.rfind(':');
  const auto hours = static_cast<double>(parse_count(text.substr(0, first), 0, unlimited));
  const auto minutes = parse_count(text.substr(first + 1, last - first - 1), 0, 59);
  return ((days * 24 + hours) * 60 + minutes) * 60 + parse_number(text.substr(last + 1), 0, 60);
}

}  // namespace

double parse_duration(std::string_view text) {
  constexpr std::array<std::pair<std::string_view, double>, 5> units{
      {{"ms", 1e-3}, {"s", 1}, {"m", 60}, {"h", 3600}, {"d", 86400}}};
  const auto* unit = std::ranges::find_if(units, [&](auto u) { return text.ends_with(u.first); });
  double seconds = -1;
  failure_of([&] {
    if (std::ranges::count(text, ':') == 2) {
      seconds = clock_seconds(text);
    } else if (unit != units.end()) {
      text.remove_suffix(unit->first.size());
      seconds = unit->second * parse_number(text, 0, 1e12);
    }
  });
  if (seconds < 0) throw UsageError("a time with a unit, such as 30s, 10m or 24h, or HH:MM:SS");
  return seconds;
}

void CheckpointOptions::declare(Options& options) {
  const auto duration = [](double& target) {
    return [&target](const std::string& word) { target = parse_duration(word); };
  };
  options.text("checkpoint", "FILE", path,
               "save the state here, and resume from it if it exists; SIGUSR1, SIGTERM or Ctrl-C "
               "then saves and exits with 75");
  options.custom("checkpoint-every", "T", duration(every),
                 "how often to save, such as 30s, 10m or 01:00:00 (default: 60s)");
  options.custom("time-limit", "T", duration(time_limit), "save and exit with 75 before this time");
}

RunIdentity identify(const Shard& shard, std::vector<Setting> settings, Ranks& ranks) {
  const auto [first, total] = place(shard.rows.count, ranks);
  const RowsView weights{shard.weights.data(), Element::float64, shard.weights.size(), 1};
  // The odd factor keeps a weight from standing in for a value.
  const auto hashes = all_gather<std::uint64_t>(
      ranks, {hash_values(shard.rows, first) + 3 * hash_values(weights, first)});
  return {static_cast<std::size_t>(total), shard.rows.dimensions,
          std::reduce(hashes.begin(), hashes.end()), std::move(settings)};
}

Checkpointer::Checkpointer(Context& context, CheckpointOptions options)
    : context_(context), options_(std::move(options)) {
  if (!enabled()) return;
  std::string bytes;
  context.job.on_root([&] {
    if (!std::filesystem::exists(options_.path)) return;
    bytes = read_checkpoint_bytes(options_.path);
    header_ = decode_checkpoint(bytes, options_.path);
  });
  context.job.broadcast_bytes(bytes);
  if (bytes.empty()) return;
  if (!header_) header_ = decode_checkpoint(std::move(bytes), options_.path);
  resumed_ = std::exchange(header_->state, {});
}

std::string Checkpointer::fingerprint() const {
  return header_ ? header_->identity.fingerprint() : "";
}

void Checkpointer::begin(const RunIdentity& identity, std::int64_t max_iterations,
                         std::int64_t restarts) {
  bool capped = false;
  if (header_) {
    refuse_if_different(identity, max_iterations);
    const bool raised = max_iterations > header_->max_iterations;
    capped = header_->capped && !raised;
    // A sweep also makes fits that no observer sees, so any k that it finished may have been
    // capped.
    if (raised && ((header_->capped && restarts > 1) || !resumed_->swept.empty())) {
      context_.console.note(fmt::format(
          "starting over, since fits in {} may have been cut short by the lower --max-iterations",
          options_.path));
      resumed_.reset();
    } else {
      context_.console.note(fmt::format("resuming from {}", options_.path));
    }
  }
  header_ = {identity, max_iterations, capped || max_iterations == 0, {}};
  preparation_ = last_poll_ = last_save_ = seconds_since_start();
}

void Checkpointer::refuse_if_different(const RunIdentity& identity,
                                       std::int64_t max_iterations) const {
  const auto refuse = [&](const std::string& difference) {
    throw SharedError(fmt::format(
        "the checkpoint {} was saved {}; remove it to start afresh, or name another file",
        options_.path, difference));
  };
  const RunIdentity& saved = header_->identity;
  const auto [theirs, ours] = std::ranges::mismatch(saved.settings, identity.settings);
  if (theirs != saved.settings.end() && ours != identity.settings.end()) {
    refuse(fmt::format("with {} {}, not {}", theirs->name, theirs->value, ours->value));
  }
  if (saved.rows != identity.rows || saved.dimensions != identity.dimensions) {
    refuse(fmt::format("from other data: {} x {}, not {} x {}", saved.rows, saved.dimensions,
                       identity.rows, identity.dimensions));
  }
  if (saved.data != identity.data) refuse("from other data: the values or weights differ");
  if (max_iterations < header_->max_iterations) {
    refuse(fmt::format("with --max-iterations {}, which may be raised but not lowered",
                       header_->max_iterations));
  }
}

void Checkpointer::report(const Progress& progress) {
  if (header_ && !progress.seeding && progress.step >= header_->max_iterations) {
    header_->capped = true;
  }
}

Request Checkpointer::poll() {
  if (!enabled()) return Request::none;
  const double now = seconds_since_start();
  longest_step_ = std::max(longest_step_, now - std::exchange(last_poll_, now));
  // This step, the next one and the last labelling must fit, and then the writing of the results,
  // for which the loading is the only measure.
  const double reserve = 3 * longest_step_ + std::min(preparation_, options_.time_limit / 10);
  if (stop_signalled() || now + reserve >= options_.time_limit) return Request::save_and_stop;
  const bool due = context_.job.is_root() && now - last_save_ >= options_.every;
  return due ? Request::save : Request::none;
}

void Checkpointer::save(const Checkpoint& state) {
  if (!enabled()) return;
  context_.job.on_root([&] {
    SavedCheckpoint saved = *header_;
    saved.state = state;
    OutputFile file(options_.path);
    file.write(encode_checkpoint(std::move(saved)));
    file.sync();
    file.commit();
  });
  last_save_ = seconds_since_start();
}

}  // namespace kmeans
