#pragma once

#include <gmock/gmock.h>
#include <gtest/gtest.h>
#include <unistd.h>

#include <filesystem>
#include <fstream>
#include <string>
#include <vector>

#include "io/data_set.hpp"

namespace kmeans {

/// What a file with these bytes is read as, or why it is refused.
struct Reading {
  std::vector<std::string> names;
  std::vector<double> values;
  std::vector<std::size_t> dropped;
  std::string notes;
  std::string error;

  explicit Reading(const std::string& bytes, const InputOptions& options = {},
                   const std::string& extension = ".csv") {
    const std::string path = testing::TempDir() + "kmeans-" + std::to_string(getpid()) + extension;
    std::ofstream(path, std::ios::binary) << bytes;
    try {
      DataSet data(options, {path});
      Batch batch = data.new_batch();
      while (data.read(SIZE_MAX, batch) > 0) continue;
      for (const std::size_t c : data.selection().columns) names.push_back(data.layout().name(c));
      const auto* const first = reinterpret_cast<const double*>(batch.rows.bytes.data());
      values.assign(first, first + batch.rows.count() * names.size());
      dropped = batch.dropped;
      for (const std::string& note : data.notes()) notes += note + '\n';
    } catch (const Error& problem) {
      error = problem.what();
    }
    std::filesystem::remove(path);
  }
};

inline std::string repeated(const std::string& text, std::size_t times) {
  std::string all;
  for (std::size_t i = 0; i < times; ++i) all += text;
  return all;
}

}  // namespace kmeans
