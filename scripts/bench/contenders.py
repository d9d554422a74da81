"""Run kmeans_mpi or a peer on one job."""

import json
import os
import subprocess
import sys
import time
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any, NamedTuple

PROGRAM = Path(__file__).resolve().parents[2] / "build" / "kmeans_mpi"
CORES = 2

# Settings that pin OpenBLAS to an older processor would handicap the peers.
ENVIRONMENT = {name: value for name, value in os.environ.items() if "OPENBLAS" not in name} | {
    "OMP_NUM_THREADS": str(CORES),
    "OMPI_ALLOW_RUN_AS_ROOT": "1",
    "OMPI_ALLOW_RUN_AS_ROOT_CONFIRM": "1",
}

Job = dict[str, Any]


class Outcome(NamedTuple):
    seconds: float
    iterations: int
    inertia: float


Contender = Callable[[Job], Outcome]


def output_of(*command: object) -> str:
    words = [str(word) for word in command]
    return subprocess.check_output(words, env=ENVIRONMENT, text=True)


def ours(*options: str, ranks: int = 1, cores: int = CORES) -> Contender:
    launcher: Sequence[object] = ["mpiexec", "-n", ranks] if ranks > 1 else []

    def run(command: str, *arguments: object) -> Any:
        common = ["--threads", cores // ranks, "--json", "--quiet", *options]
        return json.loads(output_of(*launcher, PROGRAM, command, *arguments, *common))

    def contend(job: Job) -> Outcome:
        if job["mode"] == "predict":
            model = Path(job["points"]).with_name("model")
            start = ["--init", job["start"], "--max-iterations", 1]
            run("fit", job["start"], "-k", job["clusters"], *start, "-o", model, "--overwrite")
            began = time.perf_counter()
            summary = run("predict", model, job["points"])
            return Outcome(time.perf_counter() - began, 0, summary["inertia"])
        how = ["--init", job["start"], "--max-changed", 0, "--max-iterations", job["iterations"]]
        if job["mode"] == "default":
            how = ["--seed", job["seed"]]
        summary = run("fit", job["points"], "-k", job["clusters"], *how)
        return Outcome(summary["seconds"]["fit"], summary["iterations"], summary["inertia"])

    return contend


def peer(name: str, **environment: str) -> Contender:
    """The peer's process ends with this one, when its input closes."""
    server = subprocess.Popen(
        [sys.executable, Path(__file__).with_name("peer.py"), name],
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        env=ENVIRONMENT | environment,
        text=True,
    )

    def contend(job: Job) -> Outcome:
        assert server.stdin and server.stdout
        print(json.dumps(job), file=server.stdin, flush=True)
        outcome = Outcome(*json.loads(server.stdout.readline()))
        time.sleep(0.25)  # Its idle threads spin for a fifth of a second.
        return outcome

    return contend
