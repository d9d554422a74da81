#include <fmt/format.h>

#include "cli/command.hpp"
#include "cli/summary.hpp"
#include "cli/text.hpp"
#include "io/matrix_reader.hpp"
#include "io/result_folder.hpp"

namespace kmeans {
namespace {

class Compare : public Command {
 public:
  Help help() const override {
    return {"compare A B [OPTIONS]",
            "Pair two sets of centroids optimally and report the distances",
            "  kmeans_mpi compare out/centroids.csv blobs.centres.csv\n"
            "  kmeans_mpi compare out-a out-b --json\n"};
  }

  void declare(Options& options) override { options.arguments(paths_); }

  Exit run(Context& context) override {
    if (paths_.size() != 2) throw UsageError("name two centroid files or result folders");
    CompareSummary summary;
    context.job.on_root([&] {
      const auto [a, names] = read_matrix(centroid_file(paths_[0]));
      const Matrix b = read_matrix(centroid_file(paths_[1]), names).matrix;
      if (a.dimensions != b.dimensions) {
        throw Error(fmt::format("{} has {} but {} has {}, so they cannot be compared", paths_[0],
                                counted(a.dimensions, "column"), paths_[1], b.dimensions));
      }
      summary = {paths_[0], paths_[1], a.count(), b.count(), *pair_up(a, b), centroid_index(a, b)};
    });
    print_summary(context, summary);
    return Exit::done;
  }

 private:
  std::vector<std::string> paths_;
};

}  // namespace

std::unique_ptr<Command> compare_command() { return std::make_unique<Compare>(); }

}  // namespace kmeans
