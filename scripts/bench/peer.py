"""Serve one peer: read a job a line from standard input, and answer with its time and inertia.

Each peer has a process of its own, so that their thread pools and settings stay apart.
"""

import json
import sys
import time
import warnings
from typing import Any, NamedTuple

import numpy as np
from workloads import Array


class Fitted(NamedTuple):
    seconds: float
    iterations: int
    centroids: Array
    labels: Array


def fit_estimator(estimator: Any, points: Array, job: dict[str, Any]) -> Fitted:
    if job["mode"] == "default":
        model = estimator(job["clusters"], random_state=job["seed"])
    else:
        start = np.load(job["start"])
        model = estimator(
            len(start), init=start, n_init=1, max_iter=job["iterations"], tol=0, algorithm="lloyd"
        )
    began = time.perf_counter()
    model.fit(points)
    return Fitted(time.perf_counter() - began, model.n_iter_, model.cluster_centers_, model.labels_)


def predict(estimator: Any, job: dict[str, Any]) -> Fitted:
    start = np.load(job["start"])
    model = estimator(len(start), init=start, n_init=1).fit(start)  # The centroids stay.
    began = time.perf_counter()
    labels = model.predict(np.load(job["points"]))
    return Fitted(time.perf_counter() - began, 0, model.cluster_centers_, labels)


def fit_faiss(points: Array, job: dict[str, Any]) -> Fitted:
    """FAISS takes only float32. Neither the conversion nor the final labelling is timed."""
    import faiss

    narrow = points.astype(np.float32)
    start = np.load(job["start"]).astype(np.float32)
    model = faiss.Kmeans(
        points.shape[1], len(start), niter=job["iterations"], max_points_per_centroid=len(points)
    )
    began = time.perf_counter()
    model.train(narrow, init_centroids=start)
    seconds = time.perf_counter() - began
    return Fitted(seconds, len(model.obj), model.centroids, model.assign(narrow)[1])


def fit(peer: str, points: Array, job: dict[str, Any]) -> Fitted:
    if peer == "faiss":
        return fit_faiss(points, job)
    if peer == "intelex":
        from sklearnex.cluster import KMeans as Accelerated

        return fit_estimator(Accelerated, points, job)
    from sklearn.cluster import KMeans

    return predict(KMeans, job) if job["mode"] == "predict" else fit_estimator(KMeans, points, job)


def inertia(points: Array, fitted: Fitted) -> float:
    """In float64, whatever the peer's own precision."""
    total = 0.0
    for first in range(0, len(points), 4096):
        rows = slice(first, first + 4096)
        gaps = points[rows].astype(np.float64) - fitted.centroids[fitted.labels[rows]]
        total += float(np.einsum("ij,ij", gaps, gaps))
    return total


def main() -> None:
    warnings.simplefilter("ignore")
    for line in sys.stdin:
        job = json.loads(line)
        points = np.load(job["points"])
        fitted = fit(sys.argv[1], points, job)
        print(json.dumps([fitted.seconds, int(fitted.iterations), inertia(points, fitted)]))
        sys.stdout.flush()
        del points, fitted


if __name__ == "__main__":
    main()
