#include "read_all.hpp"

/// The first byte chooses the options; the rest is the file after its magic string.
extern "C" int LLVMFuzzerTestOneInput(const char* data, std::size_t size) {
  using namespace kmeans;
  if (size == 0) return 0;
  InputOptions options;
  options.paths = {save_scratch(".npy", "\x93NUMPY" + std::string(data + 1, size - 1))};
  options.missing = static_cast<Missing>((data[0] & 3) % 3);
  if ((data[0] & 4) != 0) options.exclude = {"2"};
  if ((data[0] & 8) != 0) options.table.missing_values = {"0"};
  if ((data[0] & 16) != 0) options.weights = "1";
  options.refuse_zero_rows = (data[0] & 32) != 0;
  read_all(options);
  return 0;
}
