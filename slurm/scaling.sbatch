#!/usr/bin/env bash
# A scaling study. Ask for as many tasks as its largest rank count; the arguments are the study's.
#   slurm/submit --ntasks=64 scaling --ranks 1,2,4,8,16,32,64 -o study
#SBATCH --job-name=kmeans-scaling
#SBATCH --ntasks=10
#SBATCH --exclusive
#SBATCH --mem=0
#SBATCH --time=1:00:00
#SBATCH --output=kmeans-scaling-%j.log
set -eo pipefail
# shellcheck source=slurm/common.sh
source "${KMEANS_SLURM_DIR:-slurm}/common.sh"
load_modules

exec kmeans_scaling --launcher "$KMEANS_LAUNCHER" "$@"
