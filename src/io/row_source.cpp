#include "io/row_source.hpp"

#include <fmt/format.h>

#include <filesystem>
#include <string_view>

#include "io/cells.hpp"
#include "io/formats.hpp"
#include "io/shell_word.hpp"
#include "io/text_stream.hpp"

namespace kmeans {
namespace {

struct VectorFormat {
  std::string_view extension;
  decltype(&open_vecs) open;
  Scalar scalar;
};

constexpr VectorFormat vector_formats[] = {
    {".fvecs", open_vecs, {'f', 4}}, {".bvecs", open_vecs, {'u', 1}},
    {".ivecs", open_vecs, {'i', 4}}, {".fbin", open_bin, {'f', 4}},
    {".u8bin", open_bin, {'u', 1}},  {".i8bin", open_bin, {'i', 1}},
};

/// A format that we do not read. It is known by its extension if it has one here, and by its first
/// bytes if it has those; by both if it has both.
struct ForeignFormat {
  std::string_view extension;
  std::string_view magic;
  std::string_view name;
  /// A command, in which {0} is the file.
  std::string_view conversion;
};

#define THROUGH_PANDAS(call) \
  "python -c \"import sys, pandas; pandas." call ".to_csv('data.csv', index=False)\" {0}"
#define THROUGH_NUMPY(imports, array) \
  "python -c \"import sys, " imports "; numpy.save('data.npy', " array ")\" {0}"

constexpr ForeignFormat foreign_formats[] = {
    {"", "PAR1\x15", "a Parquet file", THROUGH_PANDAS("read_parquet(sys.argv[1])")},
    {".parquet", "", "a Parquet file", THROUGH_PANDAS("read_parquet(sys.argv[1])")},
    {"", "ARROW1", "an Arrow file", THROUGH_PANDAS("read_feather(sys.argv[1])")},
    {".orc", "", "an ORC file", THROUGH_PANDAS("read_orc(sys.argv[1])")},
    {".xlsx", "", "an Excel workbook", THROUGH_PANDAS("read_excel(sys.argv[1])")},
    {".xlsm", "", "an Excel workbook", THROUGH_PANDAS("read_excel(sys.argv[1])")},
    {"", "\xd0\xcf\x11\xe0", "an Excel workbook", THROUGH_PANDAS("read_excel(sys.argv[1])")},
    {".ods", "", "a spreadsheet", THROUGH_PANDAS("read_excel(sys.argv[1])")},
    {".json", "", "a JSON file", THROUGH_PANDAS("read_json(sys.argv[1])")},
    {".jsonl", "", "a JSON Lines file", THROUGH_PANDAS("read_json(sys.argv[1], lines=True)")},
    {".ndjson", "", "a JSON Lines file", THROUGH_PANDAS("read_json(sys.argv[1], lines=True)")},
    {".pkl", "", "a Python pickle", THROUGH_PANDAS("read_pickle(sys.argv[1])")},
    {".dta", "", "a Stata file", THROUGH_PANDAS("read_stata(sys.argv[1])")},
    {".sav", "", "an SPSS file", THROUGH_PANDAS("read_spss(sys.argv[1])")},
    {".sas7bdat", "", "a SAS file", THROUGH_PANDAS("read_sas(sys.argv[1])")},
    {".npz", "", "a NumPy archive", "unzip {0}"},
    {".pt", "", "a PyTorch file", THROUGH_NUMPY("numpy, torch", "torch.load(sys.argv[1]).numpy()")},
    {"", "MATLAB 5", "a MATLAB file",
     THROUGH_NUMPY("numpy, scipy.io", "scipy.io.loadmat(sys.argv[1])['NAME']")},
    {"", "%%MatrixMarket", "a Matrix Market file",
     THROUGH_NUMPY("numpy, scipy.io", "scipy.io.mmread(sys.argv[1]).toarray()")},
    {".arff", "", "an ARFF file", "grep -v '^[@%]' {0} > data.csv"},
    {".rds", "", "an R file",
     "Rscript -e \"write.csv(readRDS(commandArgs(TRUE)), 'data.csv')\" {0}"},
    {".nc", "CDF", "a classic netCDF file", "nccopy -k nc4 {0} data.h5"},
    {"", "SQLite format 3", "an SQLite database",
     "sqlite3 -csv -header {0} 'select * from NAME' > data.csv"},
    {"", "PK\x03\x04", "a zip archive", "unzip {0}"},
    {".tar", "", "a tar archive", "tar -xf {0}"},
    {".tgz", "", "a tar archive", "tar -xf {0}"},
    {".bz2", "BZh", "compressed with bzip2", "bunzip2 -k {0}"},
    {"", "\xfd\x37zXZ", "compressed with xz", "unxz -k {0}"},
    {"", "\x28\xb5\x2f\xfd", "compressed with zstd", "unzstd {0}"},
};

#undef THROUGH_PANDAS
#undef THROUGH_NUMPY

constexpr std::string_view npy_magic = "\x93NUMPY";

bool is_hdf5(const InputFile& file) {
  // MATLAB puts 512 bytes of its own first.
  constexpr std::string_view magic = "\x89HDF\r\n\x1a\n";
  return file.text(0, magic.size()) == magic || file.text(512, magic.size()) == magic;
}

void refuse_foreign(const InputFile& file, std::string_view extension, std::string_view start) {
  for (const ForeignFormat& format : foreign_formats) {
    if ((format.extension.empty() || format.extension == extension) &&
        start.starts_with(format.magic)) {
      file.fail(fmt::format("is {}, which cannot be read directly; convert it with: {}",
                            format.name,
                            fmt::format(fmt::runtime(format.conversion), shell_word(file.name()))));
    }
  }
  if (start.starts_with("\x89PNG") || start.starts_with("\xff\xd8\xff")) {
    file.fail("is an image; to cluster its colours, use the quantize command");
  }
}

}  // namespace

std::unique_ptr<RowSource> open_rows(const std::string& path, const InputOptions& options) {
  const InputFile file(path);
  const std::string start = file.text(0, 16);
  std::filesystem::path name = lower_case(path);
  const bool packed = start.starts_with(gzip_magic);
  if (packed && name.extension() == ".gz") name = name.stem();
  const std::string extension = name.extension();
  const auto refuse_packed = [&] {
    if (packed) file.fail("only text may be gzipped; run: gunzip -k " + shell_word(path));
  };

  if (is_hdf5(file)) {
    if (is_pipe(path)) file.fail("HDF5 cannot be read from a pipe; name the file itself");
    return open_hdf5(path, options.dataset);
  }
  if (!options.dataset.empty()) file.fail("is not an HDF5 file, so --dataset does not apply");
  if (start.starts_with(npy_magic)) return open_npy(file);
  for (const VectorFormat& format : vector_formats) {
    if (format.extension != extension) continue;
    // A count of 35,615 rows or columns begins as gzip does.
    if (name != lower_case(path)) refuse_packed();
    return format.open(file, format.scalar);
  }
  refuse_foreign(file, extension, start);
  if (extension == ".npy" || extension == ".h5" || extension == ".hdf5") {
    refuse_packed();
    file.fail(fmt::format("does not begin as a {} file does; copy or write it again", extension));
  }
  return open_table(file, options.table);
}

}  // namespace kmeans
