"""Time kmeans_mpi and its peers in turn, on the same files and cores, and write the medians."""

import argparse
import importlib.metadata
import platform
import statistics
import sys
import tempfile
from collections.abc import Callable
from pathlib import Path
from typing import NamedTuple

import numpy as np
from contenders import CORES, PROGRAM, Contender, Job, Outcome, ours, output_of, peer
from shapes import AWKWARD, GRID
from workloads import WORKLOADS, Workload, make

TOLERANCE = 1e-3
# A contender that has used this many seconds on a job does not repeat it.
PATIENCE = 30


class Suite(NamedTuple):
    title: str
    mode: str
    workloads: dict[str, Workload]
    # The first is the yardstick.
    contenders: Callable[[], dict[str, Contender]]
    # Rounding can end the yardstick's run early on such data, so its iterations are the cap.
    awkward: bool = False


def against_scikit_learn(**others: Contender) -> dict[str, Contender]:
    return {"scikit-learn": peer("scikit-learn"), "kmeans_mpi": ours(), **others}


SUITES = {
    "lloyd": Suite(
        "The same start and iteration cap",
        "lloyd",
        WORKLOADS,
        lambda: against_scikit_learn()
        | {
            "kmeans_mpi, 2 ranks": ours(ranks=2),
            "FAISS": peer("faiss"),
            "intelex": peer("intelex"),
        },
    ),
    "avx2": Suite(
        "The same start and iteration cap, both held to AVX2",
        "lloyd",
        WORKLOADS,
        lambda: {
            "scikit-learn": peer("scikit-learn", OPENBLAS_CORETYPE="Haswell"),
            "kmeans_mpi": ours("--simd", "avx2"),
        },
    ),
    "default": Suite(
        "Default settings, seeding included", "default", WORKLOADS, against_scikit_learn
    ),
    "predict": Suite(
        "Loading and labelling rows; for kmeans_mpi the whole process",
        "predict",
        {name: WORKLOADS[name] for name in ("patches", "embeddings")},
        against_scikit_learn,
    ),
    "ranks": Suite(
        "`--algorithm brute` with one thread a rank",
        "lloyd",
        {"overlap": WORKLOADS["overlap"]},
        lambda: {
            "kmeans_mpi, 1 rank": ours("--algorithm", "brute", cores=1),
            "kmeans_mpi, 2 ranks": ours("--algorithm", "brute", ranks=2),
        },
    ),
    "grid": Suite(
        "A grid of shapes",
        "lloyd",
        GRID,
        lambda: against_scikit_learn(brute=ours("--algorithm", "brute")),
    ),
    "awkward": Suite(
        "Awkward data",
        "lloyd",
        AWKWARD,
        lambda: against_scikit_learn(brute=ours("--algorithm", "brute")),
        awkward=True,
    ),
}


def race(contenders: dict[str, Contender], job: Job, repeats: int) -> dict[str, Outcome]:
    """Each contender's median time and iteration count, and its mean inertia."""
    runs: dict[str, list[Outcome]] = {name: [] for name in contenders}
    for seed in range(repeats):
        for name, contend in contenders.items():
            if sum(run.seconds for run in runs[name]) < PATIENCE:
                runs[name].append(contend(job | {"seed": seed}))
    return {
        name: Outcome(
            statistics.median(run.seconds for run in mine),
            statistics.median_low(run.iterations for run in mine),
            statistics.mean(run.inertia for run in mine),
        )
        for name, mine in runs.items()
    }


def cell(outcome: Outcome, yardstick: Outcome) -> str:
    text = f"{outcome.seconds:.3g} s"
    if outcome is not yardstick:
        text += f", **{yardstick.seconds / outcome.seconds:.2f}x**"
    if outcome.iterations and (outcome is yardstick or outcome.iterations != yardstick.iterations):
        text += f", {outcome.iterations} it."
    if not abs(outcome.inertia / yardstick.inertia - 1) <= TOLERANCE:
        text += f", inertia x{outcome.inertia / yardstick.inertia:.4g}"
    return text


def agrees(suite: Suite, outcomes: dict[str, Outcome]) -> bool:
    yardstick = next(iter(outcomes.values())).inertia
    excess = [o.inertia / yardstick - 1 for name, o in outcomes.items() if "kmeans_mpi" in name]
    worst = max(excess) if suite.mode == "default" else max(abs(share) for share in excess)
    # Elsewhere the yardstick's own rounding can send it down another path.
    return worst <= TOLERANCE or suite.workloads in (GRID, AWKWARD)


def describe_setting(args: argparse.Namespace) -> list[str]:
    processor = platform.processor()
    if Path("/proc/cpuinfo").exists():
        lines = Path("/proc/cpuinfo").read_text().splitlines()
        facts = {line.partition(":")[0].strip(): line.partition(":")[2].strip() for line in lines}
        processor = f"{facts.get('model name', processor)} (family {facts.get('cpu family')})"
    packages = ["scikit-learn", "scikit-learn-intelex", "faiss", "numpy"]
    return [
        f"- Hardware: {CORES} cores of {processor}",
        "- Program: " + "; ".join(output_of(PROGRAM, "--version").splitlines()),
        "- Peers: " + ", ".join(f"{name} {importlib.metadata.version(name)}" for name in packages),
        f"- Medians of up to {args.repeats} runs; data seed {args.seed}, scale {args.scale:g}",
        "- Ratios are the first contender's time over the other's. Iterations are shown where they"
        " differ, and inertia where it differs by over 0.1%.",
    ]


def run_suite(name: str, args: argparse.Namespace, scratch: Path) -> list[str]:
    """Writes the suite's report, and returns the workloads whose inertias disagree."""
    suite = SUITES[name]
    contenders = suite.contenders()
    lines = [f"# {suite.title}", "", *describe_setting(args), ""]
    lines += [
        f"| Workload | Rows | {' | '.join(contenders)} |",
        "|---" * (len(contenders) + 2) + "|",
    ]
    print("\n".join(lines))
    disagreeing = []
    for label, workload in suite.workloads.items():
        if args.only not in label:
            continue
        points, start = make(workload, args.seed, args.scale)
        job: Job = {"mode": suite.mode, "clusters": len(start), "iterations": workload.iterations}
        for key, values in [("points", points), ("start", start)]:
            job[key] = str(scratch / f"{key}.npy")
            np.save(job[key], values)
        if suite.awkward:
            job["iterations"] = contenders["scikit-learn"](job).iterations
        outcomes = race(contenders, job, args.repeats)
        cells = [cell(outcome, next(iter(outcomes.values()))) for outcome in outcomes.values()]
        lines.append(f"| {label} | {len(points):,} | {' | '.join(cells)} |")
        print(lines[-1], flush=True)
        if not agrees(suite, outcomes):
            disagreeing.append(f"{name}: {label}")
    (args.output / f"{name}.md").write_text("\n".join(lines) + "\n")
    return disagreeing


def main() -> None:
    parser = argparse.ArgumentParser(prog="scripts/benchmark.sh", description=__doc__)
    parser.add_argument("suites", nargs="*", choices=list(SUITES), help="default: all")
    parser.add_argument("--only", default="", help="just the workloads with this in their name")
    parser.add_argument("--repeats", type=int, default=3)
    parser.add_argument("--seed", type=int, default=7, help="of the data and the start")
    parser.add_argument("--scale", type=float, default=1.0, help="multiplies the row counts")
    parser.add_argument("-o", "--output", type=Path, default=Path("results/benchmark"))
    args = parser.parse_args()
    args.output.mkdir(parents=True, exist_ok=True)
    disagreeing = []
    with tempfile.TemporaryDirectory() as scratch:
        for name in args.suites or SUITES:
            disagreeing += run_suite(name, args, Path(scratch))
    if disagreeing:
        sys.exit("Inertias differ by over 0.1% on " + "; ".join(disagreeing))


if __name__ == "__main__":
    main()
