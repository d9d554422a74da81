# shellcheck shell=bash
# Your site's settings. Edit this file, or keep a copy and name it in $KMEANS_SITE.

# export SBATCH_ACCOUNT=my_project
# export SBATCH_PARTITION=compute

# What starts the ranks: "srun --mpi=pmix" (`srun --mpi=list` shows the choices) or "mpiexec".
export KMEANS_LAUNCHER=${KMEANS_LAUNCHER:-srun --mpi=pmix}

# Runs at the start of each job: load the modules that the program was built with.
load_modules() {
  : # module load gcc openmpi boost
}
