#!/usr/bin/env bash
# Installs what is missing, builds kmeans_mpi and runs it with these arguments.
# With none, it runs a short demonstration on 2 ranks.
set -euo pipefail
# shellcheck source=scripts/setup.sh
source "$(dirname "$0")/setup.sh"

if [[ ! -x $build/kmeans_mpi || -n ${KMEANS_CMAKE_ARGS:-} ]]; then
  configure -DKMEANS_BUILD_TESTS=OFF
  cmake --build "$build" --target kmeans_mpi >&2
elif ! log=$(cmake --build "$build" --target kmeans_mpi 2>&1); then
  echo "$log" >&2
  exit 1
fi

(($# == 0)) || exec "$build/kmeans_mpi" "$@"

demonstration=("$build/kmeans_mpi" --num-samples 1000000 --dimensions 3 --clusters 10)
if grep -q '^KMEANS_WITH_MPI:BOOL=ON' "$build/CMakeCache.txt"; then
  # Two ranks even on one core: the first is Open MPI 4's name for it, the second 5's.
  export OMPI_MCA_rmaps_base_oversubscribe=1 PRTE_MCA_rmaps_default_mapping_policy=:oversubscribe
  demonstration=(mpiexec -n 2 "${demonstration[@]}")
fi
echo "\$ ${demonstration[*]}" >&2
exec "${demonstration[@]}"
