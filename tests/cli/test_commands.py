"""The command line: usage, help, launch checks, timing, and the small commands."""

import csv
import json
import os
import re
import shlex
import signal
import subprocess
from pathlib import Path

import numpy as np
import pytest
from scipy.optimize import linear_sum_assignment
from scipy.spatial.distance import cdist

BLOBS = ["--num-samples", 2000, "-k", 5]
needs_binding = pytest.mark.skipif(
    not hasattr(os, "sched_getaffinity") or len(os.sched_getaffinity(0)) < 2,
    reason="needs two processors to bind to",
)


@pytest.mark.parametrize(
    "line, named",
    [
        ("a.csv", "-k"),
        ("-k 3", "--num-samples"),
        ("a.csv -k 0", "from 1"),
        ("a.csv -k 2.5", "whole number"),
        ("a.csv -k 2:20", "sweep"),
        ("a.csv -k 2 -k 3", "twice"),
        ("a.csv --clust 2", "did you mean --clusters?"),
        ("a.csv -k 2 --standardise", "did you mean --standardize?"),
        ("a.csv -k 2 --spread 3", "--spread"),
        ("a.csv -k 2 --seed -1", "--seed"),
        ("a.csv -k 2 --init kmeans", "kmeans++"),
        ("a.csv -k 2 --simd fast", "--simd"),
        ("a.csv -k 2 -o --json", "needs a value"),
        ("a.csv -k 2 -o ''", "--output"),
        ("a.csv -k 2 --write-table", "-o DIR"),
        ("a.csv -k 2 --metric cosine --standardize", "cosine"),
        ("a.csv -k 2 --max-changed 0 --convergence-threshold 1", "give one"),
        ("a.csv -k 2 --max-changed nan", "from 0 to 1"),
        ("a.csv -k 2 --time-limit 1h", "--checkpoint"),
        ("a.csv -k 2 --checkpoint c --time-limit 10", "unit"),
        ("--num-samples 9 -k 2 --columns 1", "generated"),
        ("sweep a.csv -k 5:2", "FROM:TO"),
        ("predict out", "files to label"),
        ("generate -o a.txt --num-samples 9 -k 2", ".npy"),
        ("compare a.csv", "two"),
        ("perdict out a.csv", "predict"),
    ],
)
def test_wrong_usage(kmeans, line, named):
    run = kmeans(*shlex.split(line), status=2)
    assert named in run.error and not run.stdout and not os.listdir()


def test_many_ranks_speak_once(kmeans):
    assert "--nope" in kmeans("--nope", ranks=3, status=2).error
    run = kmeans(*BLOBS, "--verbose", ranks=3)
    assert run.stdout.count("Inertia") == 1 and run.stderr.count("iteration 1:") == 1
    assert "true x1" in run.stdout and len(run.stdout.splitlines()) <= 24


def test_the_summary_fits_a_screen(kmeans):
    def summary(clusters, dimensions):
        text = kmeans("--num-samples", 500, "-k", clusters, "--dimensions", dimensions).stdout
        assert len(text.splitlines()) <= 35 and max(map(len, text.splitlines())) <= 100
        return text

    assert "true x3" in summary(20, 3)
    assert "x20" in summary(4, 20)
    assert "x1" not in summary(20, 20) + summary(4, 500)
    assert "Sizes      5 to 5" in summary(100, 3)


def test_progress_is_a_bar_on_a_terminal(kmeans):
    screen, terminal = os.openpty()
    endless = [*BLOBS, "--convergence-threshold", 0, "--max-iterations", 10**12]
    command = kmeans.command(*endless, "--checkpoint", "run.ckpt")
    with subprocess.Popen(command, env=kmeans.environment(), stderr=terminal) as process:
        os.close(terminal)
        shown = b""
        while b"iteration" not in shown:
            shown += os.read(screen, 4096)
        process.send_signal(signal.SIGINT)
        while b"stopped early" not in shown:
            shown += os.read(screen, 4096)
    os.close(screen)
    assert re.search(rb"\r\[[# ]+\] iteration \d+", shown) and process.returncode == 75


def test_every_command_has_help_with_examples(kmeans):
    listing = kmeans("--help").stdout.split("Commands:\n")[1].split("\n\n")[0]
    commands = [line.split()[0] for line in listing.splitlines()]
    assert {"fit", "predict", "sweep", "generate", "compare"} <= set(commands)
    for command in commands:
        text = kmeans(command, "--help").stdout
        examples = text.split("Examples:\n")[1].split("\n\n")[0].splitlines()
        assert examples and max(map(len, text.splitlines())) <= 100
        for example in examples:
            # The options are parsed before --version is obeyed.
            kmeans(*shlex.split(example.split("kmeans_mpi")[1]), "--version")


def test_generated_data_is_scored_against_its_true_centres(kmeans):
    fit = kmeans.fit(*BLOBS)
    kmeans("generate", "-o", "a.npy", *BLOBS)
    worst = cdist(fit.centroids, np.load("a.centres.npy")).min(axis=1).max()
    expected = {"max_centroid_distance": pytest.approx(worst), "missed_clusters": 0}
    assert fit.summary["truth"] == expected and fit.summary["sizes"] == [400] * 5
    compared = kmeans("compare", "out", "a.centres.npy", "--json").json
    assert compared["max_distance"] == pytest.approx(worst)
    assert "--overwrite" in kmeans("generate", "-o", "a.npy", *BLOBS, status=1).error


@pytest.mark.parametrize("counts", [(60, 60), (40, 55), (55, 40)])
def test_compare_pairs_as_scipy_does(kmeans, save, counts):
    a, b = (np.random.default_rng(i).random((count, 3)) for i, count in enumerate(counts))
    compared = kmeans("compare", save("a.csv", a), save("b.npy", b), "--json").json
    rows, columns = linear_sum_assignment(cdist(a, b))
    assert [(pair["a"], pair["b"]) for pair in compared["pairs"]] == list(zip(rows, columns))
    assert compared["max_distance"] == pytest.approx(cdist(a, b)[rows, columns].max())


def test_trials_print_and_append_csv_rows(kmeans):
    header = kmeans("--print-header", "--trials-file", "t.csv").stdout
    rows = kmeans(*BLOBS, "--trials", 2, "--trials-file", "t.csv", "--threads", 1, ranks=2).stdout
    assert Path("t.csv").read_text() == header + rows
    first, second = csv.DictReader((header + rows).splitlines())
    expected = {"processes": "2", "samples": "2000", "dimensions": "3", "clusters": "5"}
    expected |= {"spread": "3.5", "seed": "1234", "converged": "yes", "trial": "1"}
    expected |= {"threads": "1", "nodes": "1", "algorithm": "auto"}
    assert expected.items() <= first.items() and second["trial"] == "2"
    assert first["max_centroid_distance"] == second["max_centroid_distance"] != ""


def test_the_profile_has_a_track_of_nested_phases_for_each_rank(kmeans):
    summary = kmeans(*BLOBS, "--profile", "trace.json", "--json", ranks=3).json
    assert list(summary["profile"]) == ["compute", "waiting", "communication"]
    assert all(
        0 < part["min"] <= part["mean"] <= part["max"] for part in summary["profile"].values()
    )
    events = json.loads(Path("trace.json").read_text())["traceEvents"]
    for rank in range(3):
        track = [event for event in events if event["tid"] == rank and event["ph"] == "X"]
        (fit,) = [event for event in track if event["name"] == "fit"]
        inside = {e["name"] for e in track if fit["ts"] < e["ts"] < fit["ts"] + fit["dur"]}
        assert {"seed", "iterate", "waiting", "communication"} <= inside and "load" not in inside
    assert "waiting" in kmeans(*BLOBS, "--profile", "trace.json").stdout


def test_copies_that_cannot_reach_each_other_are_refused(kmeans):
    cure = "no MPI" if "MPI: none" in kmeans("--version").stdout else "--mpi=pmix"
    assert cure in kmeans(*BLOBS, env={"SLURM_STEP_NUM_TASKS": "4"}, status=1).error
    assert "4 copies" in kmeans(*BLOBS, env={"PMI_SIZE": "4"}, status=1).error
    assert kmeans(*BLOBS, "--json", env={"SLURM_NTASKS": "4"}).json["ranks"] == 1


@needs_binding
def test_starved_threads_get_the_launcher_flag(kmeans, ranks):
    def bind():
        os.sched_setaffinity(0, {min(os.sched_getaffinity(0))})

    warnings = kmeans(*BLOBS, "--threads", 4, ranks=ranks, preexec_fn=bind).stderr
    assert warnings.count("--bind-to none") == warnings.count("--cpus-per-task=4") == 1


@needs_binding
def test_ranks_share_the_processors(kmeans):
    def bind():
        os.sched_setaffinity(0, sorted(os.sched_getaffinity(0))[:2])

    def threads(**keywords):
        return kmeans(*BLOBS, "--json", preexec_fn=bind, **keywords).json["threads"]

    assert threads() == threads(env={"OMP_PROC_BIND": "true"}) == 2
    assert threads(env={"OMP_NUM_THREADS": "3"}) == 3
    assert threads(env={"SLURM_CPUS_PER_TASK": "1"}) == threads(ranks=2) == 1


def test_one_rank_out_of_memory_ends_all(kmeans):
    *launcher, program = kmeans.command(ranks=4)
    limit = "ulimit -v 1000000"
    if subprocess.run(["sh", "-c", f'{limit} && "$0" --version', program]).returncode != 0:
        pytest.skip("the program cannot start under a memory limit, as with a sanitizer")
    script = f'[ "${{OMPI_COMM_WORLD_RANK:-$PMI_RANK}}" = 2 ] && {limit}; exec "$@"'
    fit = [program, "--num-samples", "4000000", "--dimensions", "128", "-k", "2", "-o", "out"]
    finished = subprocess.run(
        [*launcher, "sh", "-c", script, "sh", *fit],
        env=kmeans.environment(),
        capture_output=True,
        text=True,
        timeout=60,
    )
    assert finished.returncode == 1 and not Path("out").exists()
    assert len(re.findall("kmeans_mpi: error:.*memory", finished.stderr)) == 1
