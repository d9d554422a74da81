"""Stopping, resuming, and refusing a checkpoint that does not belong."""

import signal
import subprocess
import time
from pathlib import Path

import pytest

SAMPLES = Path(__file__).parent / "samples"
ONE_STEP = ["--checkpoint", "run.ckpt", "--time-limit", "0s"]


@pytest.fixture
def data(save, overlapping):
    return save("a.npy", overlapping[:600])


@pytest.mark.parametrize(
    "command",
    [
        ["fit", "-k", 9],
        ["fit", "-k", 5, "--init", "kmeans++", "--restarts", 3, "--max-iterations", 6],
        ["fit", "-k", 5, "--init", "kmeans-parallel", "--metric", "cosine"],
        ["fit", "-k", 5, "--init", "farthest", "--standardize", "--fit-rows", 300],
        ["sweep", "-k", "2:4", "--max-iterations", 5],
    ],
    ids=["default", "restarts", "cosine", "sampled", "sweep"],
)
def test_a_run_stopped_after_every_step_gives_the_unbroken_bytes(kmeans, data, command):
    unbroken = kmeans.fit(*command, data, output="unbroken")
    saved = set()
    while True:
        layout = {1: 3, 4: 2}.get(len(saved), 1)
        run = kmeans(*command, data, *ONE_STEP, "-o", "out", ranks=layout, status=None)
        if run.status == 0:
            break
        assert run.status == 75, run.stderr
        state = Path("run.ckpt").read_bytes()
        assert state not in saved, "a resumed run made no progress"
        saved.add(state)
    assert len(saved) > 4
    assert {name: Path("out", name).read_bytes() for name in unbroken.files} == unbroken.files


def test_a_run_stopped_while_seeding_leaves_usable_centroids(kmeans, data):
    stopped = kmeans.fit(data, "-k", 9, *ONE_STEP, status=75)
    assert stopped.summary["iterations"] == 0
    assert stopped.summary["stopped"] and not stopped.summary["converged"]
    assert stopped.centroids.shape == (9, 5)
    predicted = kmeans.fit("predict", "out", data, output="new")
    assert predicted.files["labels.npy"] == stopped.files["labels.npy"]
    assert "stopped early" in predicted.run.stderr
    kmeans(data, "-k", 9, "--checkpoint", "run.ckpt", "-o", "out")
    assert "stopped early" not in kmeans("predict", "out", data).stderr


@pytest.mark.parametrize(
    "command",
    [
        ["fit", "-k", 9],
        ["fit", "-k", 9, "--restarts", 3],
        ["sweep", "-k", "5:7"],
        ["sweep", "-k", 7],
    ],
)
def test_a_resumed_run_may_raise_the_cap(kmeans, data, command):
    command = [*command, data, "--init", "random"]
    kmeans(*command, "--checkpoint", "run.ckpt", "--max-iterations", 2)
    assert kmeans.fit(*command, "--checkpoint", "run.ckpt").files == kmeans.fit(*command).files


@pytest.mark.parametrize("number, launched", [(signal.SIGTERM, 1), (signal.SIGUSR1, 2)])
def test_a_signal_saves_and_stops(kmeans, data, number, launched):
    endless = [data, "-k", 9, "--convergence-threshold", 0, "--max-iterations", 10**12]
    endless += ["--checkpoint", "run.ckpt", "--checkpoint-every", "0.05s", "-o", "out"]
    command = kmeans.command(*endless, ranks=launched)
    with subprocess.Popen(command, env=kmeans.environment()) as process:
        try:
            while not Path("run.ckpt").exists() and process.poll() is None:
                time.sleep(0.01)
            process.send_signal(number)
            assert process.wait(timeout=60) == 75
        finally:
            process.kill()
    assert Path("out/centroids.npy").exists()


@pytest.mark.parametrize(
    "change, named",
    [
        (["-k", 8], "--clusters 9, not 8"),
        (["-k", 9, "--seed", 5], "--seed 1234, not 5"),
        (["-k", 9, "--init", "random"], "--init auto, not random"),
        (["-k", 9, "--standardize"], "--standardize"),
        (["-k", 9, "--max-iterations", 5], "not lowered"),
        (["-k", 9, "--weights", "w.npy"], "other data"),
        (["-k", 9, "--columns", "1-4"], "600 x 5, not 600 x 4"),
    ],
)
def test_other_settings_are_refused_by_name(kmeans, save, data, change, named):
    save("w.npy", [2] * 600)
    kmeans(data, "-k", 9, *ONE_STEP, status=75)
    before = Path("run.ckpt").read_bytes()
    error = kmeans(data, *change, *ONE_STEP, status=1).error
    assert "run.ckpt" in error and named in error
    assert Path("run.ckpt").read_bytes() == before


def test_rows_in_another_order_are_other_data(kmeans, save, data, overlapping):
    kmeans(data, "-k", 9, *ONE_STEP, status=75)
    swapped = save("b.npy", overlapping[[1, 0, *range(2, 600)]])
    assert "other data" in kmeans(swapped, "-k", 9, *ONE_STEP, ranks=2, status=1).error


def test_a_damaged_or_foreign_file_is_left_alone(kmeans, data):
    kmeans(data, "-k", 9, *ONE_STEP, status=75)
    sound = Path("run.ckpt").read_bytes()
    flipped = sound[:-20] + bytes([sound[-20] ^ 1]) + sound[-19:]
    for damaged in (flipped, sound[:-1], b"", b"my notes\n"):
        Path("run.ckpt").write_bytes(damaged)
        error = kmeans(data, "-k", 9, *ONE_STEP, status=1).error
        assert "run.ckpt" in error and "damaged" in error
        assert Path("run.ckpt").read_bytes() == damaged


def test_a_checkpoint_does_not_license_replacing_another_runs_results(kmeans, data):
    kmeans(data, "-k", 3, "-o", "out")
    kmeans(data, "-k", 9, *ONE_STEP, status=75)
    assert "--overwrite" in kmeans(data, "-k", 9, *ONE_STEP, "-o", "out", status=1).error


def test_a_version_1_checkpoint_resumes(kmeans, save):
    # Saved after one iteration, with the centroids at 0 and 5.
    Path("run.ckpt").write_bytes((SAMPLES / "version-1.ckpt").read_bytes())
    fit = [save("a.csv", [0, 2, 3, 10]), "-k", 2, "--init", save("s.csv", [0, 2])]
    resumed = kmeans.fit(*fit, "--checkpoint", "run.ckpt", "--verbose")
    assert "iteration 1:" not in resumed.run.stderr and "iteration 2:" in resumed.run.stderr
    assert resumed.centroids.ravel().tolist() == [5 / 3, 10]
