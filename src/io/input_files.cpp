#include "io/input_files.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <filesystem>
#include <string_view>

#include "io/cells.hpp"
#include "io/input_file.hpp"
#include "kmeans/error.hpp"

namespace kmeans {
namespace {

namespace fs = std::filesystem;

/// Sorts as `name` would if its numbers were compared by value.
std::string natural_key(std::string_view name) {
  constexpr std::size_t padded_digits = 24;
  std::string key;
  while (!name.empty()) {
    const std::size_t digits = leading_digits(name);
    if (digits > 0) key.append(padded_digits - std::min(digits, padded_digits), '0');
    key += name.substr(0, std::max<std::size_t>(digits, 1));
    name.remove_prefix(std::max<std::size_t>(digits, 1));
  }
  return key;
}

/// What describes a set of shards. Any other JSON file may be data, and must not vanish unnoticed.
bool is_description(const fs::path& name) {
  constexpr std::string_view stems[] = {"config",   "dataset_info", "index",   "info",
                                        "manifest", "meta",         "metadata"};
  const fs::path extension = name.extension();
  return name.stem() == "license" ||
         ((extension == ".json" || extension == ".yaml" || extension == ".yml") &&
          std::ranges::count(stems, name.stem().string()) > 0);
}

/// Hidden files, and what Spark, editors, file managers and archives leave beside the data.
bool is_clutter(const std::string& name) {
  const std::string lower = lower_case(name);
  return name.starts_with('.') || name.starts_with('_') || name.starts_with("~$") ||
         name.ends_with('~') || lower.starts_with("readme") || lower.ends_with(".crc") ||
         lower.ends_with(".md5") || lower.ends_with(".sha256") || lower == "thumbs.db" ||
         lower == "desktop.ini" || is_description(lower);
}

void sort_naturally(std::vector<std::string>& paths) {
  std::vector<std::pair<std::string, std::string>> keyed;
  keyed.reserve(paths.size());
  for (const std::string& path : paths) keyed.emplace_back(natural_key(path), path);
  std::sort(keyed.begin(), keyed.end());
  for (std::size_t i = 0; i < paths.size(); ++i) paths[i] = keyed[i].second;
}

std::vector<std::string> list_folder(const std::string& folder) {
  std::vector<std::string> files;
  std::error_code problem;
  fs::recursive_directory_iterator entry(folder, fs::directory_options::follow_directory_symlink,
                                         problem);
  for (; !problem && entry != fs::end(entry); entry.increment(problem)) {
    std::error_code shown_when_opened;
    if (is_clutter(entry->path().filename())) {
      entry.disable_recursion_pending();
    } else if (entry->path().filename() == "summary.json") {
      throw Error(
          fmt::format("{}: the input folder holds results; move them out of it, or name "
                      "the input files",
                      entry->path().string()));
    } else if (!entry->is_directory(shown_when_opened) && !is_pipe(entry->path())) {
      files.push_back(entry->path());
    }
  }
  if (problem) throw Error(fmt::format("{}: cannot be listed: {}", folder, problem.message()));
  if (files.empty()) throw Error(folder + ": the folder holds no data files");
  sort_naturally(files);
  return files;
}

/// Whether the paths differ only in their numbers, as the shell's expansion of part-*.npy does.
bool numbered_alike(std::span<const std::string> paths) {
  const auto pattern = [](std::string path) {
    std::erase_if(path, is_digit);
    return path;
  };
  return std::all_of(paths.begin(), paths.end(),
                     [&](const std::string& path) { return pattern(path) == pattern(paths[0]); });
}

}  // namespace

std::vector<std::string> list_files(std::span<const std::string> paths) {
  std::vector<std::string> ordered(paths.begin(), paths.end());
  if (numbered_alike(ordered)) sort_naturally(ordered);
  std::vector<std::string> files;
  for (const std::string& path : ordered) {
    std::error_code shown_when_opened;
    if (path != "-" && fs::is_directory(path, shown_when_opened)) {
      const std::vector<std::string> inside = list_folder(path);
      files.insert(files.end(), inside.begin(), inside.end());
    } else if (ordered.size() == 1 || fs::path(path).filename() != "_SUCCESS") {
      files.push_back(path);
    }
  }
  if (files.empty()) throw Error("no input files were given");
  return files;
}

}  // namespace kmeans
