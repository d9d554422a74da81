"""The scripts in slurm/, on a real Slurm. Needs root."""

import csv
import json
from pathlib import Path

import pytest
from private_slurm import private_slurm
from support import FIT, PROGRAM, ROOT, SLOWLY, answer, wait_until

LAUNCHERS = ["srun --mpi=pmix", "mpiexec"]


@pytest.fixture(scope="module")
def slurm():
    with private_slurm() as cluster:
        yield cluster


def logs():
    return "".join(path.read_text() for path in Path().glob("*.log"))


@pytest.mark.parametrize("launcher", LAUNCHERS)
def test_a_signalled_fit_requeues_itself_and_gives_unbroken_bytes(slurm, unbroken, launcher):
    fit = ["fit", *FIT, *SLOWLY, "-o", "my results"]
    number = slurm.submit("--nodes=2", *fit, env={"KMEANS_LAUNCHER": launcher})
    wait_until(Path(f"kmeans-{number}.ckpt").exists)
    slurm.run("scancel", "--batch", "--signal=USR1", number)
    job = slurm.finish(number)
    assert (job["JobState"], job["Restarts"]) == ("COMPLETED", "1"), logs()
    assert answer(Path("my results")) == unbroken
    summary = json.loads(Path("my results/summary.json").read_text())
    assert (summary["ranks"], summary["threads"]) == (2, 2)


def test_a_run_without_progress_is_not_requeued_and_site_settings_apply(slurm):
    Path("modules").mkdir()
    Path("modules/kmeans_mpi").write_text("#!/bin/sh\necho stuck >my.ckpt\nexit 75\n")
    Path("modules/kmeans_mpi").chmod(0o755)
    site = (ROOT / "slurm/site.sh").read_text().replace("# export SBATCH", "export SBATCH")
    Path("site.sh").write_text(site + "load_modules() { PATH=$PWD/modules:$PATH; }\n")
    job = slurm.finish(slurm.submit("fit", "--checkpoint=my.ckpt", env={"KMEANS_SITE": "site.sh"}))
    assert (job["JobState"], job["Restarts"]) == ("FAILED", "1"), logs()
    assert (job["Account"], job["Partition"]) == ("my_project", "compute")
    assert "no progress" in logs()


def test_bad_input_fails_the_job_at_once(slurm):
    job = slurm.finish(slurm.submit("--nodes=2", "fit", "absent.npy", "-k", 2))
    assert (job["JobState"], job["Restarts"]) == ("FAILED", "0")
    assert logs().count("absent.npy") == 1


@pytest.mark.parametrize("launcher", LAUNCHERS)
def test_the_scaling_study_spans_the_nodes(slurm, launcher):
    study = "scaling --ranks 1,4 --trials 2 -o study -- --num-samples 5000 -k 5".split()
    job = slurm.finish(slurm.submit("--ntasks=4", *study, env={"KMEANS_LAUNCHER": launcher}))
    assert job["JobState"] == "COMPLETED", logs()
    rows = list(csv.DictReader(Path("study/scaling.csv").open()))
    assert [(row["processes"], row["oversubscribed"]) for row in rows] == [("1", "no"), ("4", "no")]


def test_copies_that_believe_they_are_alone_are_refused(slurm):
    done = slurm.run("srun", "--mpi=none", "-n", 2, PROGRAM, *FIT, status=None)
    assert done.returncode != 0
    assert "--mpi=pmix" in done.stderr
