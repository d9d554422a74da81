#!/usr/bin/env bash
# Times kmeans_mpi beside its peers and writes results/benchmark/. Run nothing else meanwhile.
# The peers come from conda-forge, into $KMEANS_PEERS. For the options, pass --help.
set -euo pipefail
cd "$(dirname "$0")/.."

peers=${KMEANS_PEERS:-$PWD/build-peers}
if [[ ! -x $peers/bin/python ]]; then
  conda=$(command -v micromamba || command -v mamba || command -v conda) || {
    echo "The peers are installed with micromamba, mamba or conda; none is on the PATH." >&2
    exit 1
  }
  echo "Installing scikit-learn, FAISS and scikit-learn-intelex into $peers" >&2
  "$conda" create --yes --prefix "$peers" --override-channels --channel conda-forge \
    python=3.12 scikit-learn scikit-image faiss-cpu scikit-learn-intelex
fi
scripts/run.sh --version >&2
exec "$peers/bin/python" scripts/bench/run.py "$@"
