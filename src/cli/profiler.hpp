// Where the time goes.
#pragma once

#include <functional>
#include <map>
#include <string>
#include <string_view>
#include <vector>

#include "io/output_file.hpp"
#include "parallel/job.hpp"

namespace kmeans {

/// Seconds, over the ranks.
struct Spread {
  double min = 0;
  double mean = 0;
  double max = 0;
};

/// The phase "fit", in three parts. Waiting is told from communication only when tracing.
struct Balance {
  Spread compute;
  Spread waiting;
  Spread communication;
};

/// Times nested phases, and the job's collectives when it is passed in the job's place.
class Profiler : public Ranks {
 public:
  /// When `tracing`, it keeps every phase and puts a barrier before each collective.
  Profiler(Job& job, bool tracing);

  int rank() const override { return job_.rank(); }
  int size() const override { return job_.size(); }
  void sum(std::span<std::int64_t> values) override;
  std::vector<std::byte> concatenate(std::span<const std::byte> mine) override;

  bool tracing() const { return tracing_; }

  /// The seconds that the program ran before this profiler, nearly all of them to start MPI.
  double start_up() const { return start_up_; }

  /// `phase` is a string literal.
  void enter(std::string_view phase);
  void leave();

  /// This rank's total over the finished phases of this name.
  double seconds(std::string_view phase) const;

  /// All ranks call these two together. Only the root has a `file`.
  Balance balance() const;
  void write_trace(OutputFile* file) const;

  /// How a trace begins.
  static constexpr std::string_view trace_start = R"({"displayTimeUnit":"ms","traceEvents":[)";

 private:
  struct Event {
    std::string_view phase;
    double begin = 0;
    double end = 0;
  };

  void time_collective(const std::function<void()>& collective);

  Job& job_;
  bool tracing_;
  double start_up_;
  double origin_;
  std::vector<Event> open_;
  std::vector<Event> trace_;
  std::map<std::string_view, double> totals_;
};

/// Seconds since the program started.
double seconds_since_start();

}  // namespace kmeans
