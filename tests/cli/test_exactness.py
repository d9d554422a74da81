"""The same bytes however a run is laid out, and scikit-learn's answer from the same start."""

import os
import re

import numpy as np
import pytest
from sklearn import cluster, metrics

TINY_ROUNDS = {"KMEANS_ROUND_BYTES": "1000"}


def answer(result):
    return result.files, [result.summary[key] for key in ("inertia", "iterations", "sizes")]


@pytest.mark.parametrize(
    "options",
    [[], ["--standardize", "--weights", "w.npy", "--restarts", 2], ["--metric", "cosine"]],
    ids=["plain", "weighted", "cosine"],
)
def test_results_do_not_depend_on_the_layout(kmeans, save, overlapping, options):
    save("w.npy", np.random.default_rng(3).random(len(overlapping)))
    fit = [save("a.npy", overlapping * [1, 1, 3, 1e-3, 1]), "-k", 11, "--write-distances", *options]
    expected = answer(kmeans.fit(*fit, "--algorithm", "reference", "--threads", 1))

    targets = re.search("SIMD supported: (.*)", kmeans("--version").stdout)[1].split()
    for i, target in enumerate(targets):
        for algorithm in ("auto", "brute"):
            layout = ["--simd", target, "--algorithm", algorithm, "--threads", 1 + i % 3]
            result = kmeans.fit(*fit, *layout)
            assert result.summary["simd"] == target
            assert answer(result) == expected, layout
    for ranks, threads, algorithm in [(2, 3, "brute"), (3, 2, "reference"), (7, 1, "auto")]:
        layout = ["--algorithm", algorithm, "--threads", threads]
        result = kmeans.fit(*fit, *layout, ranks=ranks, env=TINY_ROUNDS)
        assert (result.summary["ranks"], result.summary["threads"]) == (ranks, threads)
        assert answer(result) == expected, layout


def test_generated_data_is_the_same_however_it_is_made(kmeans):
    shape = ["--num-samples", 1003, "--dimensions", 4, "-k", 6, "--spread", 50_000]
    expected = kmeans.fit(*shape)
    assert answer(kmeans.fit(*shape, ranks=3, env=TINY_ROUNDS)) == answer(expected)
    assert answer(kmeans.fit(*shape, "--io", "parallel", ranks=2)) == answer(expected)
    for name in ("a.npy", "a.csv"):
        kmeans("generate", "-o", name, *shape)
        assert answer(kmeans.fit(name, "-k", 6, "--format", "npy")) == answer(expected)


def test_an_iteration_is_one_all_reduce(kmeans, save, overlapping):
    counting = os.environ.get("KMEANS_MPI_COUNTING") or pytest.skip("CTest names this program")
    fit = [save("a.npy", overlapping), "-k", 8, "--init", save("s.npy", overlapping[:8]), "--json"]
    fit += ["--max-changed", 0, "--checkpoint-every", "1h"]

    def calls(iterations):
        options = ["--max-iterations", iterations, "--checkpoint", f"{iterations}.ckpt"]
        run = kmeans(*fit, *options, ranks=3, program=counting)
        assert run.json["iterations"] == iterations
        return {name: int(count) for name, count in re.findall(r"calls (\w+) (\d+)", run.stderr)}

    few, many = calls(3), calls(13)
    assert {name: many[name] - few[name] for name in many if many[name] != few[name]} == {
        "MPI_Allreduce": 10,
        "custom_operation": 10,
    }


@pytest.mark.parametrize("weighted", [False, True])
def test_scikit_learn_agrees_from_the_same_start(kmeans, save, overlapping, weighted):
    weights = np.random.default_rng(4).random(len(overlapping)) if weighted else None
    options = ["--weights", save("w.npy", weights)] if weighted else []
    start = overlapping[:8]
    ours = kmeans.fit(
        save("a.npy", overlapping),
        "-k",
        8,
        "--init",
        save("s.npy", start),
        "--max-changed",
        0,
        *options,
    )
    theirs = cluster.KMeans(8, init=start, n_init=1, tol=0).fit(overlapping, sample_weight=weights)
    assert ours.labels.tolist() == theirs.labels_.tolist()
    assert ours.centroids == pytest.approx(theirs.cluster_centers_, rel=1e-12)
    assert ours.summary["inertia"] == pytest.approx(theirs.inertia_, rel=1e-12)


def test_scikit_learn_agrees_with_the_scores_of_a_sweep(kmeans, save):
    # Blobs so clear that every good fit of k = 3 or 4 finds the same partition.
    random = np.random.default_rng(5)
    centres = np.array([[0, 0, 0], [12, 0, 0], [0, 40, 0], [0, 0, 90]])
    rows = np.repeat(centres, [100, 150, 200, 250], axis=0) + random.normal(size=(700, 3))
    sweep = kmeans.fit("sweep", save("a.npy", rows), "-k", "3:4", ranks=3)
    assert sweep.summary["silhouette_rows"] == len(rows)
    assert [result["clusters"] for result in sweep.summary["results"]] == [3, 4]
    for result in sweep.summary["results"]:
        theirs = cluster.KMeans(result["clusters"], n_init=5, random_state=0).fit(rows)
        expected = {
            "clusters": theirs.n_clusters,
            "inertia": theirs.inertia_,
            "silhouette": metrics.silhouette_score(rows, theirs.labels_),
            "davies_bouldin": metrics.davies_bouldin_score(rows, theirs.labels_),
            "calinski_harabasz": metrics.calinski_harabasz_score(rows, theirs.labels_),
        }
        assert result == pytest.approx(expected, rel=1e-9)
    table = np.genfromtxt("out/sweep.csv", delimiter=",", names=True)
    assert [dict(zip(table.dtype.names, row)) for row in table] == sweep.summary["results"]


def test_verify_compares_with_the_serial_reference(kmeans, save, overlapping):
    weights = save("w.npy", np.arange(len(overlapping)))
    fit = [save("a.npy", overlapping), "-k", 8, "--weights", weights, "--verify", "--json"]
    verdict = kmeans(*fit, ranks=3, env=TINY_ROUNDS).json["verify"]
    assert verdict["max_distance"] == 0 and verdict["reference_seconds"] > 0


@pytest.mark.parametrize("count", [1, 2, 5])
def test_the_units_that_move_data_between_ranks(kmeans, count):
    units = os.environ.get("KMEANS_JOB_TEST") or pytest.skip("CTest names this program")
    assert kmeans(ranks=count, program=units).stdout.count("PASSED") == count
