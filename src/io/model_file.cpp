#include "io/model_file.hpp"

#include <utility>

#include "io/archive.hpp"

namespace kmeans {
namespace {

constexpr ArchiveKind model_kind{"model", 1, "give a folder that `kmeans_mpi fit -o` wrote"};

void transfer(Archive& archive, SavedModel& saved) {
  Model& model = saved.model;
  archive(model.centroids, model.metric, model.scales, model.fills);
  archive(saved.columns.names, saved.columns.input_width, saved.missing, saved.missing_values);
}

}  // namespace

std::string encode_model(SavedModel saved) {
  Archive archive(model_kind);
  transfer(archive, saved);
  return std::move(archive).seal();
}

std::string read_model_bytes(const std::string& path) {
  return Archive::read_file(model_kind, path);
}

SavedModel decode_model(std::string bytes, const std::string& path) {
  Archive archive(model_kind, std::move(bytes), path);
  SavedModel saved;
  transfer(archive, saved);
  const Model& model = saved.model;
  const std::size_t d = model.centroids.dimensions;
  archive.require(model.centroids.count() > 0 && saved.columns.names.size() == d);
  archive.require(model.scales.empty() || model.scales.size() == d);
  archive.require(model.fills.size() == (saved.missing == Missing::mean ? d : 0));
  archive.require(model.metric == Metric::euclidean || model.metric == Metric::cosine);
  archive.require(saved.missing >= Missing::error && saved.missing <= Missing::mean);
  return saved;
}

}  // namespace kmeans
