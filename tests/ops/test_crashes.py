"""Many ranks, and ranks that die. KMEANS_KILLS sets how many runs are killed."""

import contextlib
import json
import os
import random
import signal
import subprocess
import time
from pathlib import Path

import pytest
from support import FIT, PROGRAM, SLOWLY, answer, mpiexec, needs_mpi, run, start, wait_until

pytestmark = needs_mpi

# Each rank leaves its process id behind, then becomes the program.
RECORD_PID = ["sh", "-c", 'touch "$$.pid" && exec "$@"', "sh"]
RANKS = 3


def test_64_ranks_give_the_bytes_of_one():
    fit = [PROGRAM, "--num-samples", 5003, "--spread", 50000, "-k", 7]
    run(*fit, "-o", "one")
    run(*mpiexec(64), *fit, "--threads", 1, "-o", "many")
    assert answer(Path("many")) == answer(Path("one"))


def start_job():
    fit = [PROGRAM, *FIT, *SLOWLY, "--checkpoint", "run.ckpt", "-o", "out"]
    job = start(*mpiexec(RANKS), *RECORD_PID, *fit, stdout=subprocess.DEVNULL)
    wait_until(lambda: len(list(Path().glob("*.pid"))) == RANKS)
    return job, sorted(int(path.stem) for path in Path().glob("*.pid"))


@pytest.fixture(scope="module")
def lifetime(tmp_path_factory):
    """How long an undisturbed job lives, so that kills fall anywhere from start-up to writing."""
    with pytest.MonkeyPatch.context() as patch:
        patch.chdir(tmp_path_factory.mktemp("lifetime"))
        job, _ = start_job()
        began = time.monotonic()
        assert job.wait(300) == 0
        return time.monotonic() - began


@pytest.mark.parametrize("seed", range(int(os.environ.get("KMEANS_KILLS", 3))))
def test_a_job_with_a_killed_rank_ends_and_resumes_to_the_same_bytes(seed, lifetime, unbroken):
    chance = random.Random(seed)
    job, ranks = start_job()
    try:
        with contextlib.suppress(subprocess.TimeoutExpired):
            job.wait(chance.uniform(0, lifetime))
        if job.poll() is None:
            with contextlib.suppress(ProcessLookupError):
                os.kill(chance.choice(ranks), signal.SIGKILL)
        print("status", job.wait(60), "checkpoint", Path("run.ckpt").exists())
    finally:
        job.terminate()

    # Whatever was written is whole.
    for name, content in unbroken.items():
        assert not Path("out", name).exists() or Path("out", name).read_bytes() == content
    if Path("out/summary.json").exists():
        assert json.loads(Path("out/summary.json").read_text())["iterations"] == 200

    resume = [PROGRAM, *FIT, "--checkpoint", "run.ckpt", "-o", "out", "--overwrite"]
    run(*chance.choice([[], mpiexec(2)]), *resume)
    assert answer(Path("out")) == unbroken
