import json
from pathlib import Path
from xml.etree import ElementTree

import kmeans_plot
import numpy as np
import pytest
from support import BUILD, PROGRAM, run


def plot(*arguments, **options):
    return run(BUILD / "kmeans_plot", *arguments, **options)


def texts(path):
    return list(ElementTree.parse(path).getroot().itertext())


def drawn_points(folder):
    summary = json.loads(Path(folder, "summary.json").read_text())
    rows, centroids = kmeans_plot.draw_clusters(Path(folder), summary).axes[0].collections
    return np.array(rows.get_offsets()), np.array(centroids.get_offsets())


def test_two_columns_are_drawn_as_they_are_and_their_names_stay_text():
    Path("rows.csv").write_text("$\\bad{ $,<b>größe&\n0,0\n0,2\n10,5\n10,7\n", encoding="utf-8")
    run(PROGRAM, "rows.csv", "-k", 2, "-o", "out")
    rows, centroids = drawn_points("out")
    assert rows.tolist() == [[0, 0], [0, 2], [10, 5], [10, 7]]
    assert sorted(centroids.tolist()) == [[0, 1], [10, 6]]
    assert plot("out", "--format", "svg").stdout.split() == ["out/clusters.svg", "out/sizes.svg"]
    assert {"$\\bad{ $", "<b>größe&"} <= set(texts("out/clusters.svg"))


def test_a_plane_in_many_dimensions_keeps_its_distances():
    chance = np.random.default_rng(1)
    flat = chance.normal(size=(50, 2))
    np.save("rows.npy", flat @ np.linalg.qr(chance.normal(size=(9, 2)))[0].T + 100)
    run(PROGRAM, "rows.npy", "-k", 3, "-o", "out")
    rows, _ = drawn_points("out")
    distances = [np.linalg.norm(points - points[0], axis=1) for points in (rows, flat)]
    np.testing.assert_allclose(*distances, atol=1e-6)


@pytest.mark.parametrize(
    "rows, options",
    [
        ("1\n2\n9\n", "-k 2"),
        ("1,2,3\n", "-k 1"),
        ("1,2,3\n1,NA,3\n1,8,3\n", "-k 2 --missing mean --standardize"),
        ("1,2,3\n9,1,1\n1,1,7\n", "-k 2 --metric cosine"),
    ],
)
def test_degenerate_fits_are_drawn(rows, options):
    Path("rows.csv").write_text(rows)
    run(PROGRAM, "rows.csv", *options.split(), "-o", "out")
    assert all(np.isfinite(points).all() for points in drawn_points("out"))


def test_a_sweep_marks_its_suggestion():
    run(PROGRAM, "generate", "--num-samples", 400, "-k", 4, "-o", "rows.npy")
    run(PROGRAM, "sweep", "rows.npy", "-k", "1:7", "-o", "out")
    plot("out", "--format", "svg", "-o", "pictures")
    for name in ("elbow", "scores"):
        assert "suggested: k = 4" in texts(f"pictures/{name}.svg")


def test_oversubscribed_counts_are_never_drawn_as_scaling():
    Path("scaling.csv").write_text(
        "processes,samples,trials,mean_seconds,stddev_seconds,speedup,efficiency,karp_flatt,"
        "oversubscribed,mode\n1,9,1,4,,1,1,,no,strong\n2,9,1,2,,2,1,0,no,strong\n"
        "3,9,1,1,,,,,yes,strong\n"
    )
    for _, figure in kmeans_plot.pictures(Path()):
        curves = [line for line in figure.axes[0].lines if line.get_linestyle() != "None"]
        assert {float(x) for line in curves for x in line.get_xdata()} == {1, 2}


def test_other_folders_get_one_clear_line():
    assert plot("absent", status=1).stderr.startswith("kmeans_plot: absent is not")
    Path("summary.json").write_text("{")
    assert plot(".", status=1).stderr.startswith("kmeans_plot: the results in . are damaged")
