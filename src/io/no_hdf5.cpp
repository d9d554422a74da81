#include "io/formats.hpp"

namespace kmeans {

std::unique_ptr<RowSource> open_hdf5(const std::string& path, const std::string& /*dataset*/) {
  InputFile(path).fail(
      "is an HDF5 file, and this program was built without HDF5; build it with "
      "-DKMEANS_WITH_HDF5=ON, or save the data as .npy");
}

}  // namespace kmeans
