"""What a run writes, and what it must never replace."""

import csv
import json
import os
import resource
from pathlib import Path

import numpy as np
import pytest

SAMPLES = Path(__file__).parent / "samples"


def everything_here():
    return {path: path.is_file() and path.read_bytes() for path in Path().rglob("*")}


def test_the_summary_has_the_documented_keys(kmeans, save, overlapping):
    run = kmeans(save("a.csv", overlapping, "a,b,c,d,e"), "-k", 4, "-o", "deep/out", "--json")
    summary = run.json
    assert summary == json.loads(Path("deep/out/summary.json").read_text())
    assert summary["inputs"] == [{"name": "a.csv", "first_row": 0, "rows": 3001}]
    expected = {"rows": 3001, "dropped_rows": 0, "dimensions": 5, "columns": list("abcde")}
    assert expected.items() <= summary.items()
    assert {"clusters", "iterations", "converged", "ranks", "threads", "simd"} <= summary.keys()
    assert summary["seconds"].keys() >= {"load", "seed", "fit", "communication", "write", "total"}
    assert 0 < summary["seconds"]["seed"] < summary["seconds"]["fit"] < summary["seconds"]["total"]
    assert sorted(summary["files"]) == sorted(os.listdir("deep/out"))
    assert Path("deep/out/labels.csv").read_text().startswith("cluster\n")


def test_csv_results_round_trip(kmeans, save, overlapping):
    fit = [save("a.npy", overlapping), "-k", 4, "--write-distances"]
    binary, text = kmeans.fit(*fit), kmeans.fit(*fit, "--format", "csv")
    for name in ("centroids", "labels", "distances"):
        assert np.array_equal(getattr(binary, name), getattr(text, name))
    distances = np.linalg.norm(overlapping - text.centroids[binary.labels], axis=1)
    assert text.distances == pytest.approx(distances, rel=1e-14)
    assert not list(Path("out").glob("*.npy")), "earlier results were left among the new"


def test_dropped_rows_keep_their_place(kmeans, save, overlapping, ranks):
    rows = overlapping[:200].copy()
    gaps = [0, 1, 50, 51, 52, 120, 198, 199]
    clean = kmeans.fit(save("clean.csv", np.delete(rows, gaps, 0)), "-k", 3, "--write-distances")
    rows[gaps, 2] = np.nan
    options = ["--write-distances", "--write-table"]
    tiny = {"ranks": ranks, "env": {"KMEANS_ROUND_BYTES": "40"}}
    fit = kmeans.fit(save("a.csv", rows), "-k", 3, "--missing", "drop", *options, **tiny)
    assert np.flatnonzero(fit.labels == -1).tolist() == gaps
    assert np.flatnonzero(np.isnan(fit.distances)).tolist() == gaps
    assert np.array_equal(np.delete(fit.labels, gaps), clean.labels)
    assert np.array_equal(np.delete(fit.distances, gaps), clean.distances)
    predicted = kmeans.fit("predict", "out", "a.csv", *options, output="new", **tiny)
    assert len(predicted.files) == 3 and predicted.files.items() <= fit.files.items()


def test_the_sample_holds_rows_with_their_own_labels(kmeans, save):
    result = kmeans.fit(save("a.npy", np.arange(20_000)), "-k", 3)
    rows, labels = np.loadtxt("out/sample.csv", delimiter=",", skiprows=1, dtype=int).T
    assert len(set(rows)) == 5000 and rows[0] < 4 and rows[-1] >= 19_996
    assert np.array_equal(labels, result.labels[rows])


def test_column_names_stay_text_and_are_read_back(kmeans, overlapping):
    names = ["=1+1", "@sum", "2019", 'a,"b"', "größe"]
    with open("a.csv", "w", newline="", encoding="utf-8") as file:
        csv.writer(file).writerows([names, *overlapping[:50].tolist()])
    first = kmeans.fit("a.csv", "-k", 3, "--max-changed", 0)
    for name in ("centroids.csv", "sample.csv"):
        header = next(csv.reader(first.files[name].decode().splitlines()))
        assert header[:5] == ["'=1+1", "'@sum", "'2019", 'a,"b"', "größe"]
    again = kmeans.fit("a.csv", "-k", 3, "--init", "out", output="again")
    assert again.files == first.files


@pytest.mark.parametrize(
    "arguments",
    [
        ["labels.csv", "-o", "."],
        ["link.csv", "-o", "."],
        ["a.csv", "--weights", "labels.csv", "-o", "."],
        ["a.csv", "--init", "centroids.csv", "-o", "."],
        ["a.csv", "--profile", "a.csv"],
        ["a.csv", "--trials", 1, "--trials-file", "./a.csv"],
        ["a.csv", "--checkpoint", "a.csv"],
        ["a.csv", "-o", "a.csv"],
        ["a.csv", "--init", ".", "-o", "."],
        [".", "--checkpoint", "run.ckpt"],
        ["a.csv", "--checkpoint", "same", "--profile", "./same"],
        ["a.csv", "--checkpoint", "summary.json", "-o", "."],
    ],
    ids=lambda arguments: " ".join(map(str, arguments)),
)
def test_no_output_replaces_an_input_or_another_output(kmeans, save, arguments):
    for name in ("a.csv", "labels.csv", "centroids.csv"):
        save(name, [1, 2])
    Path("link.csv").symlink_to("labels.csv")
    before = everything_here()
    kmeans(*arguments, "-k", 2, "--overwrite", status=1)
    assert everything_here() == before


def test_earlier_results_need_overwrite_and_other_files_stay(kmeans, save):
    fit = [save("a.csv", [1, 2, 3]), "-k", 2, "-o", "."]
    Path("table.csv").write_text("mine")
    kmeans(*fit)
    before = everything_here()
    assert "--overwrite" in kmeans(*fit, status=1).error
    assert "--overwrite" in kmeans(*fit[:3], "--profile", "table.csv", status=1).error
    assert "model" in kmeans("predict", ".", "a.csv", "-o", ".", "--overwrite", status=1).error
    assert everything_here() == before
    kmeans(*fit, "--overwrite")
    assert Path("table.csv").read_text() == "mine"


def test_an_unwritable_folder_is_refused_before_the_input_is_read(kmeans, ranks):
    Path("a.csv").write_text("1,2\n3,4\n5,nan\n")
    error = kmeans("a.csv", "-k", 2, "-o", "a.csv/out", ranks=ranks, status=1).error
    assert "cannot create the folder a.csv/out" in error


def test_a_full_disk_leaves_everything_as_it_was(kmeans, save):
    def small_files():
        resource.setrlimit(resource.RLIMIT_FSIZE, (100_000, 100_000))

    data = save("a.npy", np.arange(100_000))
    kmeans(data, "-k", 2, "-o", "out")
    before = everything_here()
    for folder in ("out", "new/out"):
        run = kmeans(data, "-k", 3, "-o", folder, "--overwrite", status=1, preexec_fn=small_files)
        assert f"{folder}/labels.npy" in run.error and "space" in run.error
        assert everything_here() == before


@pytest.mark.parametrize(
    "options", [["--standardize"], ["--metric", "cosine"], ["--missing", "mean"]]
)
def test_predict_gives_the_fits_labels_whatever_the_column_order(
    kmeans, save, overlapping, options
):
    rows = overlapping * [1, 10, 100, 1, 1]
    if "mean" in options:
        rows[::7, 1] = -200
    data = save("a.csv", rows, "a,b,c,d,e")
    fit = kmeans.fit(data, "-k", 6, "--missing-value", -200, *options)
    shuffled = save("b.csv", np.c_[rows[:, ::-1], rows[:, 0] + 1], "E,D,C,B,A,other")
    predicted = kmeans.fit("predict", "out", shuffled, "--format", "npy", output="new")
    assert np.array_equal(predicted.labels, fit.labels)
    assert all(predicted.summary[key] == fit.summary[key] for key in ("inertia", "sizes", "rows"))


def test_predict_names_what_is_missing(kmeans, save):
    kmeans(save("a.csv", [[1, 2], [3, 4]], "width,depth"), "-k", 2, "-o", "out")
    other = save("b.csv", [[1, 2], [3, 4]], "width,height")
    assert "depth" in kmeans("predict", "out", other, status=1).error
    assert "nowhere" in kmeans("predict", "nowhere", "a.csv", status=1).error


def test_a_version_1_model_is_read(kmeans, save):
    # Standardised, with centroids (0.5, 100) and (10.5, 900); the means fill in for -1.
    data = save("a.csv", [[600, 0], [400, 11], [1000, -1]], "mass,length")
    predicted = kmeans.fit("predict", SAMPLES / "version-1.kmeans", data)
    assert predicted.labels[0] != predicted.labels[1] == predicted.labels[2]
    assert predicted.summary["columns"] == ["length", "mass"]
