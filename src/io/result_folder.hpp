#pragma once

#include <deque>
#include <filesystem>
#include <span>
#include <string>
#include <vector>

#include "io/output_file.hpp"

namespace kmeans {

/// Lists a folder's results under "files", and is written last: it marks them as complete.
inline constexpr const char* summary_file_name = "summary.json";

/// `path`, or the centroids in it if it is a result folder. Throws `Error` if there is no such
/// file.
std::string centroid_file(const std::filesystem::path& path);

/// Whether `folder` holds the results of a run that saved a checkpoint before it was done.
bool stopped_early(const std::filesystem::path& folder);

/// The files of one run, which appear together or not at all. Failures throw `Error`.
class ResultFolder {
 public:
  /// Checks, before the work starts, that `names` can be written and that none is one of `inputs`.
  /// Earlier results are refused unless `overwrite` is set or they come from the run that is being
  /// resumed, whose fingerprint is `resumed`.
  ResultFolder(std::filesystem::path path, const std::vector<std::string>& names,
               std::span<const std::string> inputs, bool overwrite,
               const std::string& resumed = "");
  ~ResultFolder();
  ResultFolder(const ResultFolder&) = delete;
  ResultFolder& operator=(const ResultFolder&) = delete;

  /// Starts one of the files.
  OutputFile& create(const std::string& name);

  /// Publishes the files in the order of their creation, and removes earlier results that are left.
  /// If that is cut short, a run that resumes with this `fingerprint` may still replace them.
  void commit(const std::string& fingerprint);

  /// The files created so far.
  const std::vector<std::string>& names() const { return names_; }

 private:
  void make_folders();
  void remove_empty_folders();

  std::filesystem::path path_;
  std::vector<std::string> names_;
  /// Earlier results, but for any that this run reads.
  std::vector<std::string> earlier_;
  /// The folders that did not exist, innermost first.
  std::vector<std::filesystem::path> new_folders_;
  std::deque<OutputFile> files_;
};

}  // namespace kmeans
