// The HDF5 library parses the bytes, so what is varied here is what our reader makes of a sound
// file: its datasets' types, shapes and chunks, and their values.
#include <fuzzer/FuzzedDataProvider.h>
#include <hdf5.h>

#include <vector>

#include "read_all.hpp"

namespace {

void add_dataset(hid_t file, const char* name, FuzzedDataProvider& fuzz) {
  const hid_t type =
      fuzz.PickValueInArray({H5T_IEEE_F32LE, H5T_IEEE_F64BE, H5T_STD_U8LE, H5T_STD_I8LE,
                             H5T_STD_U16BE, H5T_STD_I64LE, H5T_STD_B8LE, H5T_C_S1});
  const int axes = fuzz.ConsumeIntegralInRange(0, 4);
  std::vector<hsize_t> shape;
  std::vector<hsize_t> chunk;
  for (int axis = 0; axis < axes; ++axis) {
    shape.push_back(fuzz.ConsumeIntegralInRange(0, 6));
    chunk.push_back(fuzz.ConsumeIntegralInRange(1, 7));
  }
  const bool chunked = axes > 0 && fuzz.ConsumeBool();
  const std::vector<hsize_t> unlimited(axes, H5S_UNLIMITED);
  const hid_t space = H5Screate_simple(axes, shape.data(), chunked ? unlimited.data() : nullptr);
  const hid_t creation = H5Pcreate(H5P_DATASET_CREATE);
  if (chunked) H5Pset_chunk(creation, axes, chunk.data());
  if (chunked && fuzz.ConsumeBool()) H5Pset_deflate(creation, 1);
  const hid_t dataset = H5Dcreate2(file, name, type, space, H5P_DEFAULT, creation, H5P_DEFAULT);
  const std::size_t bytes = H5Sget_simple_extent_npoints(space) * H5Tget_size(type);
  std::vector<char> values = fuzz.ConsumeBytes<char>(bytes);
  if (!values.empty()) {
    values.resize(bytes);
    H5Dwrite(dataset, type, H5S_ALL, H5S_ALL, H5P_DEFAULT, values.data());
  }
  for (const hid_t id : {dataset, creation, space}) H5Idec_ref(id);
}

}  // namespace

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  using namespace kmeans;
  FuzzedDataProvider fuzz(data, size);
  InputOptions options;
  options.paths = {scratch_path(".h5")};
  options.missing = fuzz.PickValueInArray({Missing::error, Missing::drop, Missing::mean});
  options.dataset = fuzz.PickValueInArray({"", "a", "/b", "/", "a/b"});
  if (fuzz.ConsumeBool()) options.exclude = {"2"};
  const hid_t file = H5Fcreate(options.paths[0].c_str(), H5F_ACC_TRUNC, H5P_DEFAULT, H5P_DEFAULT);
  for (const char* name : {"a", "b"}) {
    if (fuzz.ConsumeBool()) add_dataset(file, name, fuzz);
  }
  H5Fclose(file);
  read_all(options);
  return 0;
}
