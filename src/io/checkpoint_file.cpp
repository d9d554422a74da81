#include "io/checkpoint_file.hpp"

#include <fmt/format.h>

#include <utility>

#include "core/random.hpp"
#include "io/archive.hpp"

namespace kmeans {
namespace {

constexpr ArchiveKind checkpoint_kind{"checkpoint", 1,
                                      "name another file, or remove this one to start afresh"};

void transfer(Archive& archive, RunIdentity& identity) {
  archive(identity.rows, identity.dimensions, identity.data);
  archive.list(identity.settings, [&](Setting& setting) { archive(setting.name, setting.value); });
}

void transfer(Archive& archive, Attempt& attempt) {
  archive(attempt.seeded, attempt.step, attempt.setbacks, attempt.converged, attempt.centroids,
          attempt.previous);
}

void transfer(Archive& archive, SavedCheckpoint& saved) {
  transfer(archive, saved.identity);
  archive(saved.max_iterations, saved.capped);
  Checkpoint& state = saved.state;
  archive.list(state.swept, [&](Scores& scores) {
    archive(scores.clusters, scores.inertia, scores.silhouette, scores.davies_bouldin,
            scores.calinski_harabasz);
  });
  archive(state.swept_centroids, state.restart, state.best_inertia);
  transfer(archive, state.best);
  transfer(archive, state.current);
}

}  // namespace

std::string RunIdentity::fingerprint() const {
  Archive archive(checkpoint_kind);
  RunIdentity copy = *this;
  transfer(archive, copy);
  std::uint64_t hash = 0;
  for (const unsigned char byte : std::move(archive).seal()) hash = mix(hash + byte + 1);
  return fmt::format("{:016x}", hash);
}

std::string encode_checkpoint(SavedCheckpoint saved) {
  Archive archive(checkpoint_kind);
  transfer(archive, saved);
  return std::move(archive).seal();
}

std::string read_checkpoint_bytes(const std::string& path) {
  return Archive::read_file(checkpoint_kind, path);
}

SavedCheckpoint decode_checkpoint(std::string bytes, const std::string& path) {
  Archive archive(checkpoint_kind, std::move(bytes), path);
  SavedCheckpoint saved;
  transfer(archive, saved);
  const Checkpoint& state = saved.state;
  for (const Matrix* centroids :
       {&state.swept_centroids, &state.best.centroids, &state.best.previous,
        &state.current.centroids, &state.current.previous}) {
    archive.require(centroids->values.empty() ||
                    centroids->dimensions == saved.identity.dimensions);
  }
  return saved;
}

}  // namespace kmeans
