// One dataset of an HDF5 file, which may also be a netCDF-4 or MATLAB 7.3 file.
#include <fmt/format.h>
#include <fmt/ranges.h>
#include <hdf5.h>

#include <algorithm>

#include "core/bits.hpp"
#include "io/cells.hpp"
#include "io/formats.hpp"

namespace kmeans {
namespace {

/// The most that is spent on keeping one band of decompressed chunks.
constexpr std::size_t max_cache_bytes = std::size_t{256} << 20;

/// Owns an identifier of any kind, or a failure.
class Handle {
 public:
  explicit Handle(hid_t id = -1) : id_(id) {}
  ~Handle() { reset(-1); }
  Handle(const Handle&) = delete;
  Handle& operator=(const Handle&) = delete;

  void reset(hid_t id) {
    if (id_ >= 0) H5Idec_ref(id_);
    id_ = id;
  }
  operator hid_t() const { return id_; }

 private:
  hid_t id_;
};

/// What the library says of its last failure, at the place nearest to the cause.
std::string library_problem() {
  std::string problem;
  const auto keep_first = [](unsigned depth, const H5E_error2_t* error, void* text) {
    if (depth == 0 && error->desc != nullptr) *static_cast<std::string*>(text) = error->desc;
    return herr_t{0};
  };
  H5Ewalk2(H5E_DEFAULT, H5E_WALK_UPWARD, keep_first, &problem);
  return problem;
}

std::vector<hsize_t> shape_of(hid_t dataset) {
  const Handle space(H5Dget_space(dataset));
  std::vector<hsize_t> shape(std::max(0, H5Sget_simple_extent_ndims(space)));
  H5Sget_simple_extent_dims(space, shape.data(), nullptr);
  return shape;
}

bool holds_numbers(hid_t dataset) {
  const H5T_class_t kind = H5Tget_class(Handle(H5Dget_type(dataset)));
  // h5py stores booleans as an enumeration.
  return (kind == H5T_INTEGER || kind == H5T_FLOAT || kind == H5T_ENUM) &&
         !shape_of(dataset).empty();
}

struct Catalogue {
  std::vector<std::string> numeric;
  std::vector<std::string> matrices;
  /// Such as "/train (1000 x 128)".
  std::vector<std::string> descriptions;

  explicit Catalogue(hid_t file) {
    const auto visit = [](hid_t group, const char* name, const H5L_info_t* /*link*/, void* self) {
      static_cast<Catalogue*>(self)->add(Handle(H5Dopen2(group, name, H5P_DEFAULT)), name);
      return herr_t{0};
    };
    H5Lvisit(file, H5_INDEX_NAME, H5_ITER_INC, visit, this);
  }

  void add(hid_t dataset, const std::string& name) {
    if (dataset < 0 || !holds_numbers(dataset)) return;
    const std::vector<hsize_t> shape = shape_of(dataset);
    numeric.push_back("/" + name);
    if (shape.size() == 2) matrices.push_back("/" + name);
    descriptions.push_back(fmt::format("/{} ({})", name, fmt::join(shape, " x ")));
  }

  std::string offer() const {
    if (numeric.empty()) return "it holds no numeric dataset";
    return "choose one with --dataset: " + short_list(descriptions);
  }
};

class Hdf5Source : public ArraySource {
 public:
  Hdf5Source(const std::string& path, std::string name) : input_(path) {
    serial_ = true;
    H5Eset_auto2(H5E_DEFAULT, nullptr, nullptr);
    const Handle access(H5Pcreate(H5P_FILE_ACCESS));
#if H5_VERSION_GE(1, 12, 1) || (H5_VERS_MINOR == 10 && H5_VERSION_GE(1, 10, 7))
    // Many cluster file systems have no locks.
    H5Pset_file_locking(access, true, true);
#endif
    file_.reset(H5Fopen(path.c_str(), H5F_ACC_RDONLY, access));
    if (file_ < 0) input_.fail("cannot be opened as HDF5: " + library_problem());
    if (name.empty()) name = only_dataset();
    dataset_.reset(H5Dopen2(file_, name.c_str(), H5P_DEFAULT));
    if (dataset_ < 0 || !holds_numbers(dataset_)) {
      input_.fail(
          fmt::format("has no numeric dataset {}; {}", quote(name), Catalogue(file_).offer()));
    }
    shape_ = shape_of(dataset_);
    std::size_t width = 1;
    for (const hsize_t axis : std::span(shape_).subspan(1)) width = saturating_product(width, axis);
    describe(input_, choose_type(), shape_[0], width);
    refuse_unwritten(name);
    cache_chunks(name);
    note_attributes(name);
  }

 private:
  std::string only_dataset() const {
    const Catalogue catalogue(file_);
    if (catalogue.matrices.size() == 1) return catalogue.matrices[0];
    if (catalogue.numeric.size() == 1) return catalogue.numeric[0];
    input_.fail("has no single 2-D dataset to cluster; " + catalogue.offer());
  }

  /// The library converts what is not one of our element types already.
  Scalar choose_type() {
    const Handle stored(H5Dget_type(dataset_));
    const bool floating = H5Tget_class(stored) == H5T_FLOAT;
    const std::size_t bytes = H5Tget_size(stored);
    if (floating && bytes == 2 && H5Tget_ebias(stored) == 15) {
      type_.reset(H5Tcopy(stored));
      return {'f', 2, H5Tget_order(stored) == H5T_ORDER_BE};
    }
    if (!floating && bytes == 1 && H5Tget_sign(stored) == H5T_SGN_NONE) {
      type_.reset(H5Tcopy(H5T_STD_U8LE));
      return {'u', 1};
    }
    const bool narrow = bytes <= (floating ? 4 : 2);
    type_.reset(H5Tcopy(narrow ? H5T_IEEE_F32LE : H5T_IEEE_F64LE));
    return {'f', narrow ? sizeof(float) : sizeof(double)};
  }

  /// The library would hand out the fill value for every row.
  void refuse_unwritten(const std::string& name) const {
    const Handle creation(H5Dget_create_plist(dataset_));
    if (shape_[0] > 0 && H5Dget_storage_size(dataset_) == 0 &&
        H5Pget_layout(creation) != H5D_VIRTUAL) {
      input_.fail(
          fmt::format("nothing was written to its dataset {}; write it again", quote(name)));
    }
  }

  /// Without room for all chunks across the rows, each slice would decompress them again.
  void cache_chunks(const std::string& name) {
    const Handle creation(H5Dget_create_plist(dataset_));
    std::vector<hsize_t> chunk(shape_.size());
    if (H5Pget_chunk(creation, static_cast<int>(chunk.size()), chunk.data()) < 0) return;
    std::size_t band = saturating_product(chunk[0], H5Tget_size(Handle(H5Dget_type(dataset_))));
    for (std::size_t axis = 1; axis < chunk.size(); ++axis) {
      band = saturating_product(band, round_up(shape_[axis], std::max<hsize_t>(chunk[axis], 1)));
    }
    constexpr std::size_t prime_slots = 10007;
    const Handle access(H5Pcreate(H5P_DATASET_ACCESS));
    H5Pset_chunk_cache(access, prime_slots, std::min(band, max_cache_bytes), 1);
    // The cache's size is fixed when a dataset is first opened.
    dataset_.reset(-1);
    dataset_.reset(H5Dopen2(file_, name.c_str(), access));
  }

  void note_attributes(const std::string& name) {
    if (H5Aexists(dataset_, "scale_factor") > 0 || H5Aexists(dataset_, "add_offset") > 0) {
      layout_.notes.push_back(
          fmt::format("{}: {} is read as stored, without its scale_factor and add_offset",
                      input_.name(), name));
    }
    if (H5Aexists(dataset_, "MATLAB_class") > 0) {
      layout_.notes.push_back(fmt::format(
          "{}: MATLAB's columns are read as rows; save the transpose if that is not what you want",
          input_.name()));
    }
  }

  void fetch(Range rows, std::span<std::byte> values) const override {
    std::vector<hsize_t> start(shape_.size());
    std::vector<hsize_t> extent = shape_;
    start[0] = rows.begin;
    extent[0] = rows.size();
    const Handle stored(H5Dget_space(dataset_));
    const Handle memory(H5Screate_simple(static_cast<int>(extent.size()), extent.data(), nullptr));
    H5Sselect_hyperslab(stored, H5S_SELECT_SET, start.data(), nullptr, extent.data(), nullptr);
    if (H5Dread(dataset_, type_, memory, stored, H5P_DEFAULT, values.data()) < 0) {
      input_.fail(
          fmt::format("rows {} to {} cannot be read: {}; if a compression filter is "
                      "missing, save the dataset with gzip or none",
                      rows.begin + 1, rows.end, library_problem()));
    }
  }

  InputFile input_;
  Handle file_;
  Handle dataset_;
  /// In which values are fetched.
  Handle type_;
  std::vector<hsize_t> shape_;
};

}  // namespace

std::unique_ptr<RowSource> open_hdf5(const std::string& path, const std::string& dataset) {
  return std::make_unique<Hdf5Source>(path, dataset);
}

}  // namespace kmeans
