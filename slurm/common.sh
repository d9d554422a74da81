# shellcheck shell=bash
# Reads the site's settings, and puts the programs that belong to these scripts on PATH.

slurm_dir=$(cd "$(dirname "${BASH_SOURCE[0]}")" && pwd)
# shellcheck source=slurm/site.sh
source "${KMEANS_SITE:-$slurm_dir/site.sh}"

if [[ -f $slurm_dir/../CMakeLists.txt ]]; then
  PATH=${KMEANS_BUILD_DIR:-$slurm_dir/../build}:$PATH
else
  PATH=$slurm_dir/../../../bin:$PATH # installed, in PREFIX/share/kmeans/slurm
fi
