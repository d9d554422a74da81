#!/usr/bin/env bash
# A fit or a sweep that saves its state before the wall limit and requeues itself until it is done.
# It takes whole nodes, with one rank a socket and one thread a core.
#   slurm/submit --nodes=4 --time=2:00:00 fit shards/ -k 4096 --io parallel -o out
#SBATCH --job-name=kmeans
#SBATCH --nodes=1
#SBATCH --exclusive
#SBATCH --mem=0
#SBATCH --time=1:00:00
#SBATCH --signal=B:USR1@180
#SBATCH --requeue
#SBATCH --output=kmeans-%j.log
#SBATCH --open-mode=append
set -eo pipefail
# shellcheck source=slurm/common.sh
source "${KMEANS_SLURM_DIR:-slurm}/common.sh"
load_modules

checkpoint=
previous=
for argument; do
  if [[ $previous == --checkpoint || $argument == --checkpoint=* ]]; then
    checkpoint=${argument#--checkpoint=}
  fi
  previous=$argument
done
if [[ -z $checkpoint ]]; then
  checkpoint=kmeans-$SLURM_JOB_ID.ckpt
  set -- "$@" --checkpoint "$checkpoint"
fi
saved_state() { [[ ! -f $checkpoint ]] || cksum <"$checkpoint"; }

read -r sockets cores hardware_threads <<<"$(sinfo -h -N -n "$SLURMD_NODENAME" -o '%X %Y %Z')"
export OMP_NUM_THREADS=$cores
read -ra launch <<<"$KMEANS_LAUNCHER"
launch+=(-n $((SLURM_JOB_NUM_NODES * sockets)))
if [[ ${launch[0]} == *srun ]]; then
  launch+=(--ntasks-per-node="$sockets" --cpus-per-task=$((cores * hardware_threads)))
  launch+=(--distribution=block:block --kill-on-bad-exit=0)
else
  launch+=(--oversubscribe --map-by ppr:1:socket --bind-to socket)
fi

before=$(saved_state)
"${launch[@]}" kmeans_mpi "$@" &
launcher=$!
# Both launchers pass USR1 on to the ranks. A trapped signal ends `wait`, so wait again.
trap 'interrupted=true; kill -USR1 $launcher' USR1
interrupted=true
while $interrupted; do
  interrupted=false status=0
  wait $launcher || status=$?
done

((status == 75)) || exit "$status"
if [[ $(saved_state) == "$before" ]]; then
  echo "This run made no progress, so it is not requeued. Ask for more --time or --nodes," \
    "and add --checkpoint $checkpoint to go on from where it stopped." >&2
  exit 1
fi
echo "Saved $checkpoint; requeueing job $SLURM_JOB_ID." >&2
scontrol requeue "$SLURM_JOB_ID"
