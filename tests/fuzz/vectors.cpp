#include <iterator>

#include "read_all.hpp"

/// The first byte chooses the format and the options; the rest is the file.
extern "C" int LLVMFuzzerTestOneInput(const char* data, std::size_t size) {
  using namespace kmeans;
  if (size == 0) return 0;
  constexpr const char* extensions[] = {".fvecs", ".bvecs", ".ivecs", ".fbin", ".u8bin", ".i8bin"};
  InputOptions options;
  options.paths = {
      save_scratch(extensions[(data[0] & 7) % std::size(extensions)], {data + 1, size - 1})};
  options.missing = static_cast<Missing>((data[0] >> 3 & 3) % 3);
  if ((data[0] & 32) != 0) options.exclude = {"2"};
  read_all(options);
  return 0;
}
