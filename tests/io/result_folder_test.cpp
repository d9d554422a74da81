#include "io/result_folder.hpp"

#include "io/reading.hpp"

namespace kmeans {
namespace {

TEST(ResultFolder, ARunCutOffWhilePublishingMayReplaceItsOwnFiles) {
  namespace fs = std::filesystem;
  const fs::path path = testing::TempDir() + "kmeans-results-" + std::to_string(getpid());
  const std::vector<std::string> names = {"centroids.csv", "labels.csv", summary_file_name};
  {
    ResultFolder first(path, names, {}, false);
    for (const std::string& name : names) first.create(name).write("old");
    // A folder in the way ends the renames where a kill might.
    fs::create_directory(path / "labels.csv");
    EXPECT_THROW(first.commit("run"), Error);
    fs::remove(path / "labels.csv");
  }
  ASSERT_TRUE(fs::exists(path / "centroids.csv"));
  ASSERT_FALSE(fs::exists(path / summary_file_name));
  EXPECT_THROW(ResultFolder(path, names, {}, false), Error);
  EXPECT_THROW(ResultFolder(path, names, {}, false, "another run"), Error);

  ResultFolder resumed(path, names, {}, false, "run");
  for (const std::string& name : names) resumed.create(name).write("newer");
  resumed.commit("run");
  EXPECT_EQ(fs::file_size(path / "centroids.csv"), 5);
  EXPECT_EQ(std::distance(fs::directory_iterator(path), {}), 3);
  fs::remove_all(path);
}

}  // namespace
}  // namespace kmeans
