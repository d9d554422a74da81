#include <cstdint>

#include "read_all.hpp"

/// The first byte chooses the options; the rest is the file, which may be gzipped.
extern "C" int LLVMFuzzerTestOneInput(const char* data, std::size_t size) {
  using namespace kmeans;
  if (size == 0) return 0;
  const auto choice = static_cast<std::uint8_t>(data[0]);
  InputOptions options;
  options.paths = {save_scratch(".csv", {data + 1, size - 1})};
  options.missing = static_cast<Missing>((choice & 3) % 3);
  if ((choice & 4) != 0) options.table.decimal = (choice & 1) != 0 ? ',' : '.';
  if ((choice & 8) != 0) options.table.header = (choice & 2) != 0;
  if ((choice & 16) != 0) options.table.missing_values = {"-", "9"};
  if ((choice & 32) != 0) options.columns = {"2-,a"};
  if ((choice & 64) != 0) options.weights = "1";
  if ((choice & 128) != 0) options.table.separator = ",; \t"[choice & 3];
  read_all(options);
  return 0;
}
