"""Missing values, weights, samples, notes, the labelled table and the dry run."""

import csv
import resource
import shlex
from pathlib import Path

import numpy as np
import pytest

TINY_ROUNDS = {"KMEANS_ROUND_BYTES": "1000"}


def text(name, content):
    Path(name).write_text(content)
    return name


def sparse_npy(name, rows, columns):
    """Zeros that take no room on the disk."""
    np.lib.format.open_memmap(name, mode="w+", dtype="u1", shape=(rows, columns))
    return name


def test_a_sampled_fit_scores_all_rows(kmeans, save, ranks):
    rows = np.arange(10_000)
    fit = kmeans.fit(save("a.csv", rows), "-k", 1, "--fit-rows", 100, ranks=ranks)
    assert fit.summary["inertia"] == pytest.approx(((rows - fit.centroids[0, 0]) ** 2).sum(), 1e-12)
    assert len(fit.labels) == fit.summary["rows"] == 10_000
    assert "sample" in fit.run.stdout


def test_the_last_row_arrives_after_many_rounds(kmeans, save, ranks):
    rows = np.zeros((2**10 + 1, 128))
    rows[-1] = 255
    fit = kmeans.fit(save("a.npy", rows, dtype="u1"), "-k", 2, ranks=ranks, env=TINY_ROUNDS)
    assert sorted(fit.summary["sizes"]) == [1, 2**10]
    assert (fit.centroids[fit.labels[-1]] == 255).all()


def test_markers_with_decimal_commas(kmeans, ranks):
    name = text("a.csv", "a;b\n1,5;2,5\n3,5;-200\n4,5;-200,0\n;\n")
    fit = kmeans.fit(name, "-k", 1, "--missing-value", "-200", "--missing", "drop", ranks=ranks)
    assert fit.centroids.tolist() == [[1.5, 2.5]]
    assert fit.labels.tolist() == [0, -1, -1]
    assert "gaps in b (2)" in fit.run.stderr


def test_a_row_index_is_not_clustered(kmeans, ranks):
    fit = kmeans.fit(text("a.csv", ",a,b\n0,1,2\n1,3,4\n"), "-k", 1, ranks=ranks)
    assert fit.summary["columns"] == ["a", "b"]
    assert fit.centroids.tolist() == [[2, 3]]
    assert "row index" in fit.run.stdout


def test_a_column_with_gaps_is_never_skipped(kmeans, shared_data, ranks):
    path = shared_data / "tables/breast-cancer-wisconsin.data"
    error = kmeans(path, "-k", 2, ranks=ranks, status=1).error
    assert "line 24, column 7" in error
    assert "--missing" in error
    fit = kmeans.fit(path, "-k", 2, "--columns", "2-10", "--missing", "drop", ranks=ranks)
    assert fit.summary["rows"] == 683


def test_a_gap_in_an_unused_column_drops_nothing(kmeans, shared_data, ranks):
    path = shared_data / "tables/penguins.csv"
    fit = kmeans.fit(path, "-k", 3, "--columns", "3-6", "--missing", "drop", ranks=ranks)
    assert fit.summary["rows"] == 342


@pytest.mark.parametrize("sample", [[], ["--fit-rows", 300]], ids=["whole", "sampled"])
def test_gaps_and_weights_give_the_same_files_in_any_layout(kmeans, save, overlapping, sample):
    random = np.random.default_rng(4)
    overlapping[random.random(overlapping.shape) < 0.03] = np.nan
    overlapping[[0, -1], 0] = np.nan
    weights = random.integers(1, 5, size=len(overlapping))
    by_file = ["--weights", save("weights.csv", weights)]
    both = np.column_stack([overlapping, weights])

    def result(*args, **keywords):
        options = ["-k", 5, "--missing", "drop", "--format", "npy", *sample]
        fit = kmeans.fit(*args, *options, env=TINY_ROUNDS, **keywords)
        assert ((fit.labels == -1) == np.isnan(overlapping).any(axis=1)).all()
        return fit.files["centroids.npy"], fit.files["labels.npy"], fit.summary["inertia"]

    expected = result(save("a.npy", overlapping), *by_file)
    assert result("a.npy", *by_file, "--io", "parallel", ranks=3) == expected
    assert result(save("b.npy", both), "--weights", 6, ranks=3) == expected
    table = save("a.csv", both, header="a,b,c,d,e,w")
    assert result(table, "--weights", "w", ranks=3) == expected
    assert result(table, "--weights", "w", "--io", "parallel", ranks=3) == expected


@pytest.mark.parametrize(("dtype", "marker"), [("u1", 255), ("f2", -9999), ("f4", -999.9)])
def test_a_marker_is_found_in_the_files_own_type(kmeans, save, dtype, marker):
    name = save("a.npy", [[1], [marker], [4]], dtype=dtype)
    fit = kmeans.fit(name, "-k", 1, f"--missing-value={marker}", "--missing", "mean")
    assert fit.centroids.tolist() == [[2.5]]


@pytest.mark.parametrize("io", ["scatter", "parallel"])
def test_the_first_bad_value_of_a_binary_file_is_named(kmeans, save, io):
    rows = np.ones((90, 3))
    rows[40, 1], rows[80, 0] = 1e200, np.nan
    error = kmeans(save("a.npy", rows), "-k", 2, "--io", io, ranks=3, status=1).error
    assert "a.npy: row 41, column 2: 1e+200" in error


def test_bad_weights_and_zero_rows_are_placed(kmeans):
    table = text("a.csv", "a,b,w\n1,2,1\n\n0,0,-1\n")

    def error(*args):
        return kmeans(table, "-k", 1, *args, status=1).error

    assert "line 4, column 3 (w): the weight -1 is negative" in error("--weights", "w")
    assert "line 4: the row is all zeros" in error("--exclude", "w", "--metric", "cosine")
    assert "w.txt: line 2: the weight -2" in error("--weights", text("w.txt", "1\n-2\n"))
    assert "no weight for row 2" in error("--weights", text("w.txt", "1\n"))
    assert "more weights" in error("--weights", text("w.txt", "1\n2\n3\n"))
    assert "neither a file nor a column" in error("--weights", "mass")


def test_notes_name_the_cure(kmeans, save, overlapping):
    def notes(rows, *args):
        return kmeans(save("a.csv", rows, header="a,b,c,d,e"), "-k", 2, *args).stderr

    assert notes(overlapping) == ""
    lopsided = overlapping * [1, 100, 1, 1, 1]
    assert "b holds 99% of the variance" in notes(lopsided)
    assert notes(lopsided, "--standardize") == ""
    overlapping[::100, 2] = -9999
    assert "values in c; if it marks a missing value, add --missing-value=-9999" in notes(
        overlapping
    )


def test_the_labelled_table_keeps_cells_and_keeps_text_from_running(kmeans):
    content = 'Title\nname;=cost;cluster\n"a;""b""\nc";-1,50;x\n# remark\n=1+1;NA;@y\n-x;2;\n'
    fit = kmeans.fit(text("a.csv", content), "-k", 1, "--missing", "drop", "--write-table")
    assert fit.files["centroids.csv"].startswith(b"'=cost\n")
    with open("out/table.csv", newline="") as file:
        assert list(csv.reader(file, delimiter=";")) == [
            ["name", "'=cost", "cluster", "cluster_2"],
            ['a;"b"\nc', "-1,50", "x", "0"],
            ["'=1+1", "NA", "'@y", "-1"],
            ["'-x", "2", "", "0"],
        ]


def test_the_labelled_table_lines_up_over_many_pieces(kmeans, save):
    rows = np.random.default_rng(5).normal(size=(70_000, 2))
    files = save("a.csv", rows[:60_000]), save("b.npy", rows[60_000:])
    fit = kmeans.fit(*files, "-k", 3, "--write-table", ranks=2)
    table = np.loadtxt("out/table.csv", delimiter=",", skiprows=1)
    assert (table == np.column_stack([rows, fit.labels])).all()


def test_our_centroids_can_start_a_fit_with_the_columns_in_another_order(kmeans):
    kmeans.fit(text("a.csv", "2019,-b\n1,10\n2,20\n50,0\n"), "-k", 2, "--header", "yes")
    swapped = text("b.csv", "-b,2019\n10,1\n20,2\n0,50\n")
    options = ["--header", "yes", "--init", "out/centroids.csv", "--max-iterations", 1]
    fit = kmeans.fit(swapped, "-k", 2, *options, output="again")
    assert sorted(fit.centroids.tolist()) == [[0, 50], [15, 1.5]]


def test_a_job_beyond_memory_is_refused_but_can_be_planned(kmeans):
    name = sparse_npy("huge.npy", 10**9 + 1, 1000)
    assert "--fit-rows" in kmeans(name, "-k", 10, status=1).error
    plan = kmeans(name, "-k", 10, "--dry-run", "--plan-ranks", 100, "--json").json
    assert plan["rows_per_rank"] == {"min": 10**7, "max": 10**7 + 1}
    assert plan["data_bytes_per_rank"] == (10**7 + 1) * 1000
    assert plan["memory_bytes_per_rank"] > plan["data_bytes_per_rank"]


def test_a_sampled_fit_needs_less_memory_than_the_file(kmeans):
    def cap_memory():
        resource.setrlimit(resource.RLIMIT_DATA, (300 << 20, 300 << 20))

    if kmeans("--version", status=None, preexec_fn=cap_memory).status != 0:
        pytest.skip("a sanitizer needs more memory than the cap")
    options = [sparse_npy("big.npy", 4_000_000, 100), "-k", 1, "--threads", 2]
    assert "--fit-rows" in kmeans(*options, status=1, preexec_fn=cap_memory).error
    run = kmeans(*options, "--fit-rows", 1000, "--json", preexec_fn=cap_memory)
    assert run.json["sizes"] == [4_000_000]


def test_a_column_with_no_mean_is_named(kmeans, ranks):
    name = text("a.csv", "id,mass,depth\n1,5,-200\n2,6,-200\n3,,-200\n")
    gaps = ["--missing", "mean", "--missing-value", -200]
    assert "--exclude 'depth'" in kmeans(name, "-k", 1, *gaps, ranks=ranks, status=1).error
    assert kmeans.fit(name, "-k", 1, *gaps, "--exclude", "depth").centroids.tolist() == [[5.5]]


def test_the_labelled_table_of_an_excel_export_opens_as_it_did(kmeans):
    Path("a.csv").write_bytes("\ufeffname,owed\nZoë,-$5.50\nJo,$1.50\n".encode())
    fit = kmeans.fit("a.csv", "-k", 1, "--write-table")
    assert fit.centroids.tolist() == [[-2]]
    assert fit.files["table.csv"].decode() == "\ufeffname,owed,cluster\nZoë,-$5.50,0\nJo,$1.50,0\n"


def test_what_only_resembles_an_amount_stays_text(kmeans):
    name = text("a.csv", "note,v\n-USD5,1\n+49 171 234,2\n")
    table = kmeans.fit(name, "-k", 1, "--columns", "v", "--write-table").files["table.csv"]
    assert table == b"note,v,cluster\n'-USD5,1,0\n'+49 171 234,2,0\n"


def test_a_folder_of_shards_may_hold_their_description(kmeans, save):
    Path("shards").mkdir()
    save("shards/a.npy", [[1, 2], [3, 4]])
    text("shards/metadata.json", '{"rows": 2}')
    assert kmeans.fit("shards", "-k", 1).centroids.tolist() == [[2, 3]]
    assert "(1, 2)" in kmeans("predict", "out", save("row.npy", [1, 2]), status=1).error
    text("shards/b.json", "[[5, 6]]")
    assert "b.json" in kmeans("shards", "-k", 1, status=1).error


def test_a_suggested_command_keeps_the_users_text_whole(kmeans):
    for name in ("Bob's $5 data.xlsx", "Bob's $5 data.npz"):
        command = kmeans(text(name, "x"), "-k", 1, status=1).error.split("convert it with: ")[1]
        *words, last = shlex.split(command)
        assert last == name and "Bob" not in "".join(words)
    error = kmeans(text("a.csv", "a,b\n1,2\n3,don't know\n4,5\n"), "-k", 1, status=1).error
    assert r"--missing-value 'don'\''t know'" in error
