"""Inputs on which a shortcut might turn into a cliff: a grid of shapes, and awkward data."""

from collections.abc import Callable
from functools import partial

import numpy as np
from workloads import Array, Rng, Workload, blobs

ITERATIONS = 10


def loose(rng: Rng, n: int, d: int, k: int) -> Array:
    return blobs(rng, n, d, k, 3, 3.5)


def outlier(rng: Rng, n: int, d: int, k: int) -> Array:
    points = loose(rng, n, d, k)
    points[n // 3, 0] = 1e30
    return points


def heavy_tails(rng: Rng, n: int, d: int, k: int) -> Array:
    return loose(rng, n, d, k) * rng.standard_cauchy((n, 1))


def wide_column(rng: Rng, n: int, d: int, k: int) -> Array:
    points = loose(rng, n, d, k)
    points[:, 0] *= 1e6
    return points


def sorted_rows(rng: Rng, n: int, d: int, k: int) -> Array:
    centres = rng.uniform(-10, 10, (k, d))
    return centres[np.sort(rng.integers(k, size=n))] + rng.normal(0, 3.5, (n, d))


def sparse_images(rng: Rng, n: int, d: int, k: int) -> Array:
    """Mostly black, with each of k kinds bright in its own places."""
    chances = rng.random((k, d)) ** 6
    return (rng.random((n, d)) < chances[rng.integers(k, size=n)]) * rng.integers(128, 256, (n, d))


def tight_and_far(rng: Rng, n: int, d: int, k: int) -> Array:
    """Fewer blobs than centroids, so that many centroids crowd into each."""
    return 1e6 + blobs(rng, n, d, 5, 1e4, 0.01)


def workload(make: Callable[..., Array], d: int, k: int, dtype: str) -> Workload:
    rows = max(10_000, min(500_000, 20_000_000 // d, 2_000_000_000 // (k * (d + 16))))
    return Workload(rows, k, ITERATIONS, dtype, partial(make, d=d, k=k))


GRID = {
    f"d={d} k={k} {np.dtype(dtype)}": workload(loose, d, k, dtype)
    for d in (1, 3, 8, 17, 64, 300, 1536)
    for k in (2, 10, 100, 2000)
    for dtype in ("f4", "f8")
}

AWKWARD = {
    f"{make.__name__.replace('_', ' ')} d={d} k={k}": workload(make, d, k, dtype)
    for make, dtype in [
        (outlier, "f8"),
        (heavy_tails, "f4"),
        (wide_column, "f4"),
        (sorted_rows, "f4"),
        (sparse_images, "u1"),
        (tight_and_far, "f8"),
    ]
    for d, k in [(16, 50), (784, 10), (256, 500)]
}
