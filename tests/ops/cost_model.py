"""Measures, checks and projects the cost model of docs/scaling.md. The check needs root.

    python3 tests/ops/cost_model.py measure|check|project DIR
"""

import csv
import json
import math
import os
import sys
from pathlib import Path

import numpy as np
from scipy.optimize import nnls

sys.path.append(str(Path(__file__).resolve().parents[1]))
from network import Network  # noqa: E402
from support import BUILD, PROGRAM, run  # noqa: E402

SHAPES = {"small": (1_000_000, 25, 50), "large": (500_000, 64, 1024)}  # rows, dimensions, k
SPREAD, ITERATIONS = 50_000, 20
FIGURES = ["seconds", "sums", "summed_bytes", "gathers", "gathered_bytes"]
PAYLOAD_SHARE = 1448 / 1514  # of an Ethernet frame, under TCP
# Seconds a message, and bytes a second for each rank.
NETWORKS = {"10 Gbit/s, 30 us": (30e-6, 10e9 / 8), "100 Gbit/s, 2 us": (2e-6, 100e9 / 8)}


def save(path, rows):
    with path.open("w", newline="") as file:
        csv.writer(file, lineterminator="\n").writerows(rows)


def measure(folder):
    rows = [["shape", "ranks", "phase", *FIGURES]]
    for name, shape in SHAPES.items():
        for ranks in (1, 2, 8, 32, 128, 256):
            lines = run(BUILD / "tests/ops/cost_probe", ranks, *shape, SPREAD, ITERATIONS).stdout
            rows += [[name, ranks, *line.split(",")] for line in lines.split()]
    save(folder / "measured.csv", rows)


class Phase:
    """Each figure as a function of the rank count, fitted to the measurements of some phases."""

    def __init__(self, folder, shape, phases):
        sums = {}
        for row in csv.DictReader((folder / "measured.csv").open()):
            if row["shape"] == shape and row["phase"] in phases:
                figures = np.array([float(row[figure]) for figure in FIGURES])
                sums[int(row["ranks"])] = sums.get(int(row["ranks"]), 0) + figures
        p, figures = np.array(list(sums)), np.array(list(sums.values()))
        # Dividing by the times makes the fit minimise relative errors.
        terms = np.column_stack([1 / p, p**0, p]) / figures[:, :1]
        self.shared, self.serial, self.growing = coefficients = nnls(terms, p**0.0)[0]
        self.worst_error = max(abs(terms @ coefficients - 1))
        self.sums, self.summed, self.gathers = figures[-1, 1:4]
        self.gathered = np.poly1d(np.polyfit(p, figures[:, 4], 1))

    def compute(self, p):
        return self.shared / p + self.serial + self.growing * p

    def communication(self, p, latency, bandwidth):
        # A sum is a reduce-scatter and an all-gather; a gather is two all-gathers.
        messages = 2 * (self.sums + self.gathers) * math.ceil(math.log2(p))
        return messages * latency + (2 * self.summed + self.gathered(p)) * (p - 1) / p / bandwidth


def whole_fit(folder, shape):
    return Phase(folder, shape, ["prepare", "seed", "iterate", "label"])


def time_fit(network, shape, iterations):
    rows, dimensions, clusters = shape
    fit = [PROGRAM, "--num-samples", rows, "--dimensions", dimensions, "-k", clusters]
    fit += ["--spread", SPREAD, "--max-iterations", iterations, "--convergence-threshold", 0]
    fit += "--algorithm brute --threads 1 --io parallel --json".split()
    return json.loads(run(*network.mpiexec(), *fit).stdout)["seconds"]["fit"]


def check(folder):
    with Network(2) as network:
        latency = time_fit(network, (100, 1, 2), 10_000) / 10_000 / 2
    rows = [["shape", "hosts", "megabits", "latency", "predicted_seconds", "measured_seconds"]]
    links = [("small", 2, 100), ("small", 2, 20), ("small", 3, 20), ("small", 4, 20)]
    for shape, hosts, megabits in [*links, ("large", 2, 400)]:
        with Network(hosts) as network:
            network.limit(megabits)
            measured = time_fit(network, SHAPES[shape], ITERATIONS)
        model = whole_fit(folder, shape)
        predicted = model.compute(min(hosts, os.cpu_count()))
        predicted += model.communication(hosts, latency, megabits * 1e6 / 8 * PAYLOAD_SHARE)
        rows.append([shape, hosts, megabits, *(f"{x:.3g}" for x in (latency, predicted, measured))])
    save(folder / "check.csv", rows)


def project(folder):
    fits = [["shape", "phase", "shared", "serial", "growing", "worst_error"]]
    rows = [["shape", "network", "ranks", "compute", "communication", "speedup"]]
    for shape in SHAPES:
        for name in ("seed", "iterate"):
            phase = Phase(folder, shape, [name])
            figures = phase.shared, phase.serial, phase.growing, phase.worst_error
            fits.append([shape, name, *(f"{x:.3g}" for x in figures)])
        model = whole_fit(folder, shape)
        for name, network in NETWORKS.items():
            for p in (1, 16, 64, 256, 1024):
                times = model.compute(p), model.communication(p, *network)
                speedup = model.compute(1) / sum(times)
                rows.append([shape, name, p, *(f"{x:.3g}" for x in (*times, speedup))])
    save(folder / "fitted.csv", fits)
    save(folder / "projection.csv", rows)


if __name__ == "__main__":
    step, folder = sys.argv[1:]
    Path(folder).mkdir(parents=True, exist_ok=True)
    {"measure": measure, "check": check, "project": project}[step](Path(folder))
