#include "cli/trials.hpp"

#include <fmt/format.h>

#include <cerrno>
#include <cstring>
#include <fstream>

#include "cli/clustering_options.hpp"
#include "io/output_file.hpp"

namespace kmeans {
namespace {

/// One write a line, so that jobs may share the file.
void print_line(Context& context, const std::string& path, const std::string& line) {
  context.job.on_root([&] {
    context.console.result(line);
    if (path.empty() || std::ofstream(path, std::ios::app) << line << std::flush) return;
    throw Error(fmt::format("cannot write {}: {}", path, std::strerror(errno)));
  });
}

}  // namespace

void Trials::declare(Options& options) {
  options.count("trials", "N", count, 1, unlimited,
                "repeat the same fit, and print a CSV row for each in place of the summary");
  options.text("trials-file", "FILE", file, "also append the rows to this file");
  options.flag("print-header", header_only, "print the header of those rows, and exit");
}

void Trials::settle(const Options& options) const {
  if (count > 0) {
    options.refuse({"json"}, "does not apply to --trials, which prints CSV");
    options.refuse({"checkpoint"}, "does not apply to --trials, which times whole fits");
  } else {
    options.refuse({"trials-file"}, "needs --trials N");
  }
}

void Trials::check_file(Job& job, std::span<const std::string> inputs) const {
  if (!file.empty()) job.on_root([&] { check_output(file, inputs, /*overwrite=*/true); });
}

void Trials::print_header(Context& context) const {
  print_line(context, file,
             "processes,samples,dimensions,clusters,spread,seed,seconds,converged,iterations,"
             "max_centroid_distance,trial,threads,nodes,algorithm\n");
}

void Trials::print_row(Context& context, const FitSummary& fit, std::int64_t trial,
                       double seconds) const {
  const bool paired = fit.truth && fit.truth->pairs;
  print_line(context, file,
             fmt::format("{},{},{},{},{},{},{:.6f},{},{},{},{},{},{},{}\n", fit.run.ranks,
                         fit.input.kept_rows, fit.input.columns.names.size(), fit.options.clusters,
                         fit.blobs ? fmt::format("{}", fit.blobs->spread) : "", fit.options.seed,
                         seconds, fit.result.converged ? "yes" : "no", fit.result.iterations,
                         paired ? fmt::format("{}", max_distance(*fit.truth->pairs)) : "", trial,
                         fit.run.threads, fit.run.nodes, name_of(fit.options.algorithm)));
}

}  // namespace kmeans
