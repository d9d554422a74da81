"""The default start on Fränti and Sieranoja's benchmark sets."""

import pytest

# The inertia that Lloyd's iterations reach from the published centres.
SETS = {
    "s1": (15, 8.91765e12),
    "s2": (15, 1.327919e13),
    "a1": (20, 1.214626e10),
    "a2": (35, 2.028674e10),
    "unbalance": (8, 2.144921e11),
    "birch1": (100, 9.277286e13),
}


@pytest.mark.parametrize("name", SETS)
def test_every_seed_reaches_the_true_clusters(kmeans, shared_data, name):
    clusters, inertia = SETS[name]
    for seed in range(20):
        run = kmeans(shared_data / f"sipu/{name}.txt", "-k", clusters, "--seed", seed, "--json")
        assert run.json["inertia"] == pytest.approx(inertia, rel=1e-3), seed
