#pragma once

#include <string>
#include <vector>

#include "io/input_options.hpp"
#include "kmeans/kmeans.hpp"

namespace kmeans {

/// Its name in a result folder.
inline constexpr const char* model_file_name = "model.kmeans";

/// A model, and how the fit read its rows, so that new rows are read alike.
struct SavedModel {
  Model model;
  ColumnChoice columns;
  Missing missing = Missing::error;
  std::vector<std::string> missing_values;
};

std::string encode_model(SavedModel saved);

/// These throw an `Error` that names `path`.
std::string read_model_bytes(const std::string& path);
SavedModel decode_model(std::string bytes, const std::string& path);

}  // namespace kmeans
