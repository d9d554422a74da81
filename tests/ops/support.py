"""What the tests of the scripts, the cluster and the installation share."""

import os
import subprocess
import time
from pathlib import Path

import pytest
from cli.conftest import CROWDED

ROOT = Path(__file__).resolve().parents[2]
BUILD = Path(os.environ.get("KMEANS_BUILD_DIR", ROOT / "build"))
PROGRAM = BUILD / "kmeans_mpi"

needs_mpi = pytest.mark.skipif(
    "KMEANS_WITH_MPI:BOOL=ON" not in (BUILD / "CMakeCache.txt").read_text(),
    reason="built without MPI",
)

# The blobs overlap, so the centroids still move after the last iteration.
FIT = "--num-samples 100000 --dimensions 8 -k 32 --spread 200000 --init random".split()
FIT += "--max-changed 0 --max-iterations 200".split()
# The same answer, slowly enough to be interrupted.
SLOWLY = "--algorithm reference --checkpoint-every 0.02s".split()


MPIEXEC = ["env", *(f"{name}={value}" for name, value in CROWDED.items()), "mpiexec"]


def mpiexec(ranks):
    return [*MPIEXEC, "-n", ranks]


def words(command):
    return [str(word) for word in command]


def run(*command, status=0, env={}, **options):
    done = subprocess.run(
        words(command),
        env={**os.environ, **env},
        stdin=subprocess.DEVNULL,
        capture_output=True,
        text=True,
        timeout=300,
        **options,
    )
    assert status is None or done.returncode == status, done.stdout + done.stderr
    return done


def start(*command, env={}, **options):
    return subprocess.Popen(
        words(command), env={**os.environ, **env}, stdin=subprocess.DEVNULL, **options
    )


def wait_until(condition, seconds=120):
    deadline = time.monotonic() + seconds
    while not (value := condition()):
        assert time.monotonic() < deadline, "timed out"
        time.sleep(0.03)
    return value


def answer(folder):
    """The result files that must not depend on how the fit was run."""
    files = {path.name: path.read_bytes() for path in folder.iterdir()}
    del files["summary.json"]
    assert len(files) >= 3
    return files
