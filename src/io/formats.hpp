// The readers behind `open_rows`, one a format.
#pragma once

#include <memory>
#include <string>

#include "io/array_source.hpp"
#include "io/input_file.hpp"
#include "io/row_source.hpp"

namespace kmeans {

std::unique_ptr<RowSource> open_table(const InputFile& file, const TableOptions& options);

std::unique_ptr<RowSource> open_npy(const InputFile& file);

/// fvecs and its kin: each row is preceded by its length.
std::unique_ptr<RowSource> open_vecs(const InputFile& file, Scalar scalar);

/// fbin and its kin: the number of rows, their length, and the rows.
std::unique_ptr<RowSource> open_bin(const InputFile& file, Scalar scalar);

std::unique_ptr<RowSource> open_hdf5(const std::string& path, const std::string& dataset);

}  // namespace kmeans
