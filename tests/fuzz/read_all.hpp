#pragma once

#include <string>
#include <string_view>

#include "io/input_options.hpp"

namespace kmeans {

/// A file of this process's own, in the temporary folder.
std::string scratch_path(std::string_view extension);

/// Writes `bytes` to the scratch file and returns its path.
std::string save_scratch(std::string_view extension, std::string_view bytes);

/// Reads the input in every way that the program does, and aborts if the ways disagree. A refusal
/// is a right answer too.
void read_all(const InputOptions& options);

}  // namespace kmeans
