import argparse
import csv
import sys
from pathlib import Path

import pytest
import scaling
from support import PROGRAM, ROOT, needs_mpi, run

SMALL = "-- --num-samples 3000 --dimensions 4 -k 6 --spread 30000".split()


def study(*arguments, **options):
    script = ROOT / "scripts/scaling.py"
    # -S: the study needs nothing but the standard library.
    return run(sys.executable, "-S", script, "--program", PROGRAM, *arguments, **options)


def table(path):
    return list(csv.DictReader(Path(path).open()))


def summary(seconds, cores=64, mode="strong", threads=1):
    trials = [
        {"processes": str(processes), "threads": str(threads), "seconds": str(time)}
        for processes, times in seconds.items()
        for time in times
    ]
    rows = scaling.summarise(trials, cores, mode)
    return [(row["speedup"], row["efficiency"], row["karp_flatt"]) for row in rows], rows


@pytest.mark.parametrize("serial", [0, 0.001, 0.1, 0.5, 1])
@pytest.mark.parametrize("processes", [2, 7, 1024])
def test_karp_flatt_recovers_amdahls_serial_share(serial, processes):
    speedup = 1 / (serial + (1 - serial) / processes)
    assert scaling.karp_flatt(speedup, processes) == pytest.approx(serial, abs=1e-12)


def test_known_times_give_known_figures():
    figures, rows = summary({1: [98, 100, 102], 4: [32.5]})
    assert figures == [("1", "1", ""), ("3.07692", "0.769231", "0.1")]
    assert [row["stddev_seconds"] for row in rows] == ["2", ""]


def test_weak_scaling_counts_the_added_work():
    assert summary({1: [10], 4: [12.5]}, mode="weak")[0] == [("1", "1", ""), ("3.2", "0.8", "")]


def test_a_study_without_one_rank_is_measured_against_its_smallest_count():
    assert summary({8: [100], 32: [32.5]})[0][1] == ("3.07692", "0.769231", "0.1")


def test_more_threads_than_cores_is_flagged_and_is_not_scaling():
    figures, rows = summary({1: [4], 2: [2], 3: [1]}, cores=4, threads=2)
    assert [row["oversubscribed"] for row in rows] == ["no", "no", "yes"]
    assert figures[2] == ("", "", "")


def test_rank_lists():
    assert scaling.rank_counts("16, 1:3,2,8:24:8") == [1, 2, 3, 8, 16, 24]
    for bad in ["", "0", "4:2", "1:4:0", "1:2:3:4", "two", "-1"]:
        with pytest.raises(argparse.ArgumentTypeError):
            scaling.rank_counts(bad)


def test_the_users_options_replace_the_defaults():
    options, others = scaling.experiment(["-k7", "--max-changed=0", "--standardize"])
    assert (options["--clusters"], options["--num-samples"]) == ("7", "1000000")
    assert "--convergence-threshold" not in options
    assert others == ["--standardize"]


def test_an_input_file_replaces_the_generated_data():
    Path("rows.csv").touch()
    options, others = scaling.experiment(["rows.csv", "-k", "2"])
    assert "--num-samples" not in options and others == ["rows.csv"]


@needs_mpi
def test_a_strong_study_is_written_drawn_and_kept():
    arguments = ["--ranks", "1:3", "--trials", 2, "--cores", 2, "-o", "study", *SMALL]
    study(*arguments)
    trials = table("study/trials.csv")
    assert [trial["processes"] for trial in trials] == list("112233")
    assert {(t["samples"], t["algorithm"], t["threads"]) for t in trials} == {
        ("3000", "brute", "1")
    }
    rows = table("study/scaling.csv")
    assert [bool(row["karp_flatt"]) for row in rows] == [False, True, False]
    assert len(list(Path("study").glob("*.png"))) == 5
    assert "--overwrite" in study(*arguments, status=1).stderr
    assert table("study/trials.csv") == trials


@needs_mpi
def test_a_weak_study_gives_every_rank_the_same_work():
    study("--mode", "weak", "--ranks", "1,3", "--trials", 1, "-o", "study", *SMALL)
    one, three = table("study/scaling.csv")
    assert (one["samples"], three["samples"]) == ("3000", "9000")
    assert one["iterations"] == three["iterations"]


@needs_mpi
def test_a_failing_fit_ends_the_study_with_its_message():
    done = study("--ranks", 1, "-o", "study", "--", "--no-such-option", status=1)
    assert "--no-such-option" in done.stderr and "Traceback" not in done.stderr
