#include "io/result_folder.hpp"

#include <fmt/format.h>
#include <unistd.h>

#include <algorithm>
#include <fstream>
#include <nlohmann/json.hpp>
#include <utility>

#include "kmeans/error.hpp"

namespace kmeans {
namespace {

namespace fs = std::filesystem;

/// Stands in for the summary while the files take their names, in case the run is killed then.
constexpr const char* pending_file_name = ".kmeans-pending.json";

struct EarlierResults {
  std::vector<std::string> files;
  std::string fingerprint;
  bool stopped = false;
};

/// Nothing, unless the folder holds a summary of ours.
EarlierResults earlier_results(const fs::path& folder) {
  try {
    const fs::path file =
        folder / (fs::exists(folder / summary_file_name) ? summary_file_name : pending_file_name);
    if (!fs::is_regular_file(file)) return {};
    const auto summary = nlohmann::json::parse(std::ifstream(file));
    if (summary.at("program") != "kmeans_mpi") return {};
    return {summary.at("files").get<std::vector<std::string>>(), summary.value("fingerprint", ""),
            summary.value("stopped", false)};
  } catch (const std::exception&) {
    return {};
  }
}

}  // namespace

std::string centroid_file(const fs::path& path) {
  for (const fs::path& file : {path / "centroids.csv", path / "centroids.npy", path}) {
    std::error_code absent;
    if (file == "-" || (fs::exists(file, absent) && !fs::is_directory(file, absent))) return file;
  }
  throw Error(
      fmt::format("there are no centroids at {}; give a file of them, or a folder that "
                  "`kmeans_mpi fit -o` wrote",
                  path.string()));
}

bool stopped_early(const fs::path& folder) { return earlier_results(folder).stopped; }

ResultFolder::ResultFolder(fs::path path, const std::vector<std::string>& names,
                           std::span<const std::string> inputs, bool overwrite,
                           const std::string& resumed)
    : path_(std::move(path)) {
  const EarlierResults earlier = earlier_results(path_);
  const bool resuming = !resumed.empty() && earlier.fingerprint == resumed;
  try {
    make_folders();
    for (const std::string& name : names) {
      const bool ours = resuming && std::ranges::count(earlier.files, name) > 0;
      check_output(path_ / name, inputs, overwrite || ours);
    }
  } catch (...) {
    remove_empty_folders();
    throw;
  }
  remove_empty_folders();
  for (const std::string& name : earlier.files) {
    const bool inside = fs::path(name).filename() == name;
    if (inside && !is_among(path_ / name, inputs)) earlier_.push_back(name);
  }
}

ResultFolder::~ResultFolder() {
  files_.clear();
  remove_empty_folders();
}

OutputFile& ResultFolder::create(const std::string& name) {
  if (files_.empty()) make_folders();
  names_.push_back(name);
  return files_.emplace_back(path_ / name);
}

void ResultFolder::commit(const std::string& fingerprint) {
  // Whatever can fail for want of space does so before any earlier result is touched.
  for (OutputFile& file : files_) file.close();
  OutputFile pending(path_ / pending_file_name);
  pending.write(
      nlohmann::json{{"program", "kmeans_mpi"}, {"files", names_}, {"fingerprint", fingerprint}}
          .dump());
  pending.commit();
  for (const std::string& name : earlier_) {
    if (name == summary_file_name || std::ranges::count(names_, name) == 0)
      ::unlink((path_ / name).c_str());
  }
  for (OutputFile& file : files_) file.commit();
  ::unlink((path_ / pending_file_name).c_str());
  new_folders_.clear();
}

void ResultFolder::make_folders() {
  std::error_code error;
  for (fs::path folder = path_; folder.has_relative_path() && !fs::exists(folder, error);
       folder = folder.parent_path()) {
    new_folders_.push_back(folder);
  }
  if (fs::exists(path_, error) && !fs::is_directory(path_, error)) {
    throw Error(fmt::format("{} is a file; -o names a folder for the results", path_.string()));
  }
  fs::create_directories(path_, error);
  if (error) {
    throw Error(fmt::format("cannot create the folder {}: {}; choose another place", path_.string(),
                            error.message()));
  }
}

void ResultFolder::remove_empty_folders() {
  for (const fs::path& folder : std::exchange(new_folders_, {})) ::rmdir(folder.c_str());
}

}  // namespace kmeans
