"""Small inputs on which k-means programs tend to go wrong; each on one and on seven ranks."""

from pathlib import Path

import numpy as np
import pytest

STARTS = ["auto", "kmeans++", "kmeans-parallel", "random", "farthest", "sharding"]


def ascending(result):
    return sorted(result.centroids.ravel())


def test_cancelling_values_lose_nothing(kmeans, save, ranks):
    result = kmeans.fit(save("a.csv", [1e16, 1, -1e16, 1]), "-k", 1, ranks=ranks)
    assert ascending(result) == [0.5]


def test_float32_far_from_the_origin(kmeans, save, ranks):
    rows = [100000, 100000.25, 100001, 100001.25, -100000, -100000.25]
    result = kmeans.fit(save("a.npy", rows, dtype=np.float32), "-k", 3, ranks=ranks)
    assert ascending(result) == [-100000.125, 100000.125, 100001.125]
    assert result.summary["inertia"] == 0.09375


def test_the_mean_of_equal_values_is_that_value(kmeans, save, ranks):
    result = kmeans.fit(save("a.csv", [0.1] * 3), "-k", 1, ranks=ranks)
    assert (ascending(result), result.summary["inertia"]) == ([0.1], 0)


def test_more_rows_than_float32_can_count(kmeans, save, ranks):
    rows = np.tile(np.float32([0, 2]), 10_000_000)
    result = kmeans.fit(save("a.npy", rows, dtype=np.float32), "-k", 1, ranks=ranks)
    assert ascending(result) == [1]
    assert (result.summary["sizes"], result.summary["inertia"]) == ([20_000_000], 20_000_000)


def test_a_fill_value_harms_no_other_cluster(kmeans, save, ranks):
    rows = [0.001, 0.002, 0.011, 0.012, 9.96921e36]
    result = kmeans.fit(save("a.csv", rows), "-k", 3, ranks=ranks)
    assert ascending(result) == pytest.approx([0.0015, 0.0115, 9.96921e36], rel=3e-16, abs=0)


def test_the_unit_of_the_data_does_not_matter(kmeans, save, overlapping, ranks):
    plain = kmeans.fit(save("a.npy", overlapping), "-k", 8)
    for scale in (2.0**-40, 2.0**40):
        scaled = kmeans.fit(save("a.npy", overlapping * scale), "-k", 8, ranks=ranks)
        assert scaled.files["labels.npy"] == plain.files["labels.npy"]
        assert scaled.summary["iterations"] == plain.summary["iterations"]


def test_fewer_distinct_points_than_clusters(kmeans, save, ranks):
    result = kmeans.fit(save("a.csv", [0, 0, 1, 1]), "-k", 3, ranks=ranks)
    assert result.summary["inertia"] == 0 and result.summary["iterations"] <= 2
    assert set(ascending(result)) == {0, 1}
    assert result.run.stderr.count("only 2 distinct points") == 1


@pytest.mark.parametrize("start", STARTS)
def test_one_point_among_copies_of_another(kmeans, save, ranks, start):
    data = save("a.csv", [[0, 0]] * 248 + [[1, 1]])
    run = kmeans(data, "-k", 2, "--init", start, "--json", ranks=ranks)
    assert sorted(run.json["sizes"]) == [1, 248]


def test_empty_clusters_take_the_farthest_rows(kmeans, save, ranks):
    data = save("a.csv", [0, 1, 10, 11])
    three = kmeans.fit(data, "-k", 3, "--init", save("s.csv", [0.5, 10.5, 1000]), ranks=ranks)
    assert (three.centroids.ravel().tolist(), three.summary["inertia"]) == ([1, 10.5, 0], 0.5)
    four = kmeans.fit(data, "-k", 4, "--init", save("s.csv", [0.5, 10.5, 1000, 2000]), ranks=ranks)
    assert four.summary["inertia"] == 0


def test_labels_are_those_of_the_returned_centroids(kmeans, save, ranks):
    data, start = save("a.csv", [0, 2, 3, 10]), save("s.csv", [0, 2])
    result = kmeans.fit(data, "-k", 2, "--init", start, "--max-iterations", 1, ranks=ranks)
    assert (result.centroids.ravel().tolist(), result.labels.tolist()) == ([0, 5], [0, 0, 1, 1])
    assert (result.summary["inertia"], result.summary["converged"]) == (33, False)
    assert "NOT converged" in result.run.stdout
    predicted = kmeans.fit("predict", "out", data, output="new", ranks=ranks)
    assert (predicted.labels.tolist(), predicted.summary["inertia"]) == ([0, 0, 1, 1], 33)


def test_more_clusters_than_rows(kmeans, save, ranks):
    error = kmeans(save("a.csv", [0, 5, 9]), "-k", 4, ranks=ranks, status=1).error
    assert "3 rows" in error and "k=4" in error


@pytest.mark.parametrize("value", ["nan", "inf", "1e200"])
def test_a_value_out_of_range_is_located(kmeans, ranks, value):
    Path("a.csv").write_text(f"1,2\n3,4\n5,{value}\n")
    error = kmeans("a.csv", "-k", 2, "-o", "out", ranks=ranks, status=1).error
    assert "a.csv" in error and "line 3" in error and "column 2" in error
    assert not Path("out").exists()


def test_tiny_weights_earn_no_cluster(kmeans, save, ranks):
    data, weights = save("a.csv", [1, 1, 5, 5, 100, 100]), save("w.csv", [1e8] * 4 + [1e-8] * 2)
    result = kmeans.fit(data, "-k", 2, "--weights", weights, ranks=ranks)
    assert ascending(result) == pytest.approx([1, 5])


def test_a_row_of_zero_weight_counts_for_nothing(kmeans, save, ranks):
    data = save("a.csv", [0, 1, 10, 11, 1e6])
    result = kmeans.fit(data, "-k", 2, "--weights", save("w.csv", [1, 1, 1, 1, 0]), ranks=ranks)
    assert (ascending(result), result.summary["inertia"]) == ([0.5, 10.5], 1)


@pytest.mark.parametrize("weights", [[1, 1, -1], [0, 0, 0]], ids=["negative", "all-zero"])
def test_unusable_weights(kmeans, save, ranks, weights):
    arguments = [save("a.csv", [0, 1, 2]), "-k", 2, "--weights", save("w.csv", weights)]
    assert "weight" in kmeans(*arguments, ranks=ranks, status=1).error


def test_a_sweep_finds_the_fifteen_clusters_of_s1(kmeans, shared_data, ranks):
    summary = kmeans("sweep", shared_data / "sipu/s1.txt", "-k", "2:20", "--json", ranks=ranks).json
    inertias = [result["inertia"] for result in summary["results"]]
    assert len(inertias) == 19 and inertias == sorted(inertias, reverse=True)
    assert summary["suggested_clusters"] == 15


def test_five_distant_rows_get_their_own_cluster(kmeans, save, ranks):
    random = np.random.default_rng(2)
    centres = np.array([[0, 0], [30, 0], [0, 30]])[random.integers(3, size=200_005)]
    centres[100_000:100_005] = [1030, 1030]
    data = save("a.npy", centres + random.normal(size=centres.shape))
    for seed in range(10 if ranks == 1 else 1):
        sizes = kmeans(data, "-k", 4, "--seed", seed, "--json", ranks=ranks).json["sizes"]
        assert sorted(sizes)[0] == 5 and sorted(sizes)[1] > 60_000


def test_a_short_last_line_is_located(kmeans, ranks):
    Path("a.csv").write_text("".join(f"{i},{i % 7},1\n" for i in range(999)) + "1,2\n")
    assert "line 1000" in kmeans("a.csv", "-k", 2, ranks=ranks, status=1).error


def test_a_huge_settled_cluster_does_not_stop_the_small_ones(kmeans, save, ranks):
    data = save("a.npy", [4, 52, 54, 59, 67, 70] + [1000] * 100_000)
    arguments = [data, "-k", 4, "--init", save("s.csv", [67, 52, 70, 1000])]
    unbroken = kmeans.fit(*arguments, ranks=ranks)
    assert unbroken.summary["inertia"] == 30.5
    for cap in range(1, unbroken.summary["iterations"]):
        resumable = [*arguments, "--checkpoint", f"{cap}.ckpt"]
        assert not kmeans(*resumable, "--max-iterations", cap, "--json").json["converged"]
        resumed = kmeans.fit(*resumable, ranks=ranks)
        assert "resuming" in resumed.run.stderr
        assert resumed.files == unbroken.files
        assert resumed.summary["iterations"] == unbroken.summary["iterations"]


def test_cosine_with_too_few_directions_ends(kmeans, save, ranks):
    data = save("a.csv", [[1, 1], [1, 1], [1, 0], [1, 0]])
    summary = kmeans(data, "-k", 3, "--metric", "cosine", "--json", ranks=ranks).json
    assert summary["converged"] and summary["iterations"] <= 3
