"""Many ranks, and ranks that die. KMEANS_KILLS sets how many runs are killed."""

import contextlib
import json
import os
import random
import signal
import subprocess
import tempfile
import time
from pathlib import Path

import pytest
from support import FIT, PROGRAM, answer, mpiexec, needs_mpi, run, start, wait_until

pytestmark = needs_mpi

# Each rank leaves its process id behind, then becomes the program.
RECORD_PID = ["sh", "-c", 'touch "$$.pid" && exec "$@"', "sh"]
RANKS = 3


def test_64_ranks_give_the_bytes_of_one():
    fit = [PROGRAM, "--num-samples", 5003, "--spread", 50000, "-k", 7]
    run(*fit, "-o", "one")
    run(*mpiexec(64), *fit, "--threads", 1, "-o", "many")
    assert answer(Path("many")) == answer(Path("one"))


def kill_a_rank(chance):
    """Kills one after a random iteration, or at start-up, and returns the job's exit status."""
    # Saving at every iteration makes it likely that a file is being written just then.
    fit = [PROGRAM, *FIT, "--verbose", "--checkpoint", "run.ckpt", "--checkpoint-every", "0.001s"]
    pipes = dict(stdout=subprocess.DEVNULL, stderr=subprocess.PIPE)
    with start(*mpiexec(RANKS), *RECORD_PID, *fit, "-o", "out", **pipes) as job:
        try:
            wait_until(lambda: len(list(Path().glob("*.pid"))) == RANKS)
            for _ in range(chance.randint(-20, 200)):
                job.stderr.readline()
            time.sleep(chance.uniform(0, 0.005))
            with contextlib.suppress(ProcessLookupError):
                os.kill(int(chance.choice(sorted(Path().glob("*.pid"))).stem), signal.SIGKILL)
            job.communicate(timeout=120)
            return job.returncode
        finally:
            job.terminate()


@pytest.mark.parametrize("seed", range(int(os.environ.get("KMEANS_KILLS", 4))))
def test_a_job_with_a_killed_rank_ends_and_resumes_to_the_same_bytes(seed, unbroken, monkeypatch):
    chance = random.Random(seed)
    for _ in range(20):
        monkeypatch.chdir(tempfile.mkdtemp(dir="."))
        if kill_a_rank(chance) != 0:
            break
    else:
        pytest.fail("every job ended before its rank was killed")
    print("left behind:", *sorted(path.name for path in Path().rglob("*") if path.suffix != ".pid"))

    # Whatever was written is whole.
    for name, content in unbroken.items():
        assert not Path("out", name).exists() or Path("out", name).read_bytes() == content
    if Path("out/summary.json").exists():
        assert json.loads(Path("out/summary.json").read_text())["iterations"] == 200

    resume = [PROGRAM, *FIT, "--checkpoint", "run.ckpt", "-o", "out", "--overwrite"]
    run(*chance.choice([[], mpiexec(2)]), *resume)
    assert answer(Path("out")) == unbroken
