"""Runs the built program as a user would, in each test's own temporary folder.

CTest names the program in KMEANS_MPI and the launcher in KMEANS_MPIEXEC (empty without MPI).
"""

import json
import os
import shutil
import subprocess
from pathlib import Path

import numpy as np
import pytest

ROOT = Path(__file__).resolve().parents[2]
PROGRAM = os.environ.get("KMEANS_MPI", str(ROOT / "build" / "kmeans_mpi"))
MPIEXEC = os.environ.get("KMEANS_MPIEXEC", shutil.which("mpiexec") or "")

# Lets Open MPI 4 and 5 run more ranks than there are cores, also as root in a container.
CROWDED = {
    "OMPI_ALLOW_RUN_AS_ROOT": "1",
    "OMPI_ALLOW_RUN_AS_ROOT_CONFIRM": "1",
    "OMPI_MCA_rmaps_base_oversubscribe": "1",
    "OMPI_MCA_hwloc_base_binding_policy": "none",
    "PRTE_MCA_rmaps_default_mapping_policy": ":oversubscribe",
    "PRTE_MCA_hwloc_default_binding_policy": "none",
    "OMPI_MCA_mpi_yield_when_idle": "1",
    "OMP_WAIT_POLICY": "passive",
    # These spare a search for network hardware at each start, and a pause after each failure.
    "OMPI_MCA_pml": "ob1",
    "OMPI_MCA_odls_base_sigkill_timeout": "0",
}


class Run:
    """A finished command."""

    def __init__(self, finished):
        self.status = finished.returncode
        self.stdout = finished.stdout.decode(errors="replace")
        self.stderr = finished.stderr.decode(errors="replace")

    @property
    def json(self):
        return json.loads(self.stdout)

    @property
    def error(self):
        """The one error message."""
        (message,) = [line for line in self.stderr.splitlines() if "kmeans_mpi: error:" in line]
        return message


class Program:
    """`kmeans("data.csv", "-k", 3, ranks=7)` runs the program and checks its exit status."""

    def command(self, *args, ranks=1, program=PROGRAM):
        if ranks > 1 and not MPIEXEC:
            pytest.skip("built without MPI")
        launcher = [MPIEXEC, "-n", str(ranks)] if ranks > 1 else []
        return [*launcher, program, *map(str, args)]

    def environment(self, extra=None):
        inherited = {
            name: value
            for name, value in os.environ.items()
            if not name.startswith("SLURM_") and name != "OMP_NUM_THREADS"
        }
        return {**inherited, **CROWDED, **(extra or {})}

    def __call__(self, *args, ranks=1, status=0, env=None, stdin=b"", program=PROGRAM, **popen):
        """`status=None` accepts any; further keywords go to `subprocess.run`."""
        command = self.command(*args, ranks=ranks, program=program)
        environment = self.environment(env)
        run = Run(
            subprocess.run(
                command, env=environment, input=stdin, capture_output=True, timeout=120, **popen
            )
        )
        assert status in (None, run.status), f"exit {run.status}: {command}\n{run.stderr}"
        return run

    def fit(self, *args, output="out", **keywords):
        """Fits into the folder `output`, and opens that."""
        return Folder(output, self(*args, "-o", output, "--overwrite", **keywords))


class Folder:
    """A result folder, read at once."""

    def __init__(self, path, run):
        self.run = run
        self.summary = json.loads(Path(path, "summary.json").read_text())
        names = [name for name in self.summary["files"] if name != "summary.json"]
        self.files = {name: Path(path, name).read_bytes() for name in names}
        self.centroids = self._array(path, "centroids", 2)
        self.labels = self._array(path, "labels", 1)
        self.distances = self._array(path, "distances", 1)

    def _array(self, path, stem, axes):
        if f"{stem}.npy" in self.files:
            return np.load(Path(path, f"{stem}.npy"))
        if f"{stem}.csv" in self.files:
            file = Path(path, f"{stem}.csv")
            return np.loadtxt(file, delimiter=",", skiprows=1, ndmin=axes, encoding="latin-1")
        return None


@pytest.fixture
def kmeans(tmp_path, monkeypatch):
    """The program. The test runs in an empty folder."""
    monkeypatch.chdir(tmp_path)
    return Program()


@pytest.fixture(params=[1, 7], ids=["alone", "7-ranks"])
def ranks(request):
    """Runs a test on one process and on seven ranks."""
    return request.param


@pytest.fixture
def save(kmeans):
    """`save("a.csv", rows)` writes a CSV or NPY file and returns its name."""

    def save(name, rows, header="", dtype=np.float64):
        rows = np.asarray(rows, dtype=dtype)
        if name.endswith(".npy"):
            np.save(name, rows)
        else:
            np.savetxt(name, rows, fmt="%.17g", delimiter=",", header=header, comments="")
        return name

    return save


@pytest.fixture
def overlapping():
    """3,001 rows in overlapping blobs, which take dozens of iterations to settle."""
    random = np.random.default_rng(1)
    return random.normal(size=(8, 5))[random.integers(8, size=3001)] + random.normal(size=(3001, 5))


@pytest.fixture
def shared_data():
    """The folder of public data sets beside the project."""
    folder = Path(os.environ.get("KMEANS_SHARED_DATA", ROOT.parent / "shared" / "data"))
    if not folder.is_dir():
        pytest.skip(f"{folder} is absent")
    return folder
