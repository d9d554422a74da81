#!/usr/bin/env python3
"""Measure how kmeans_mpi scales over a list of rank counts, on a laptop or in a Slurm job."""

import argparse
import csv
import os
import re
import shlex
import shutil
import statistics
import subprocess
import sys
from pathlib import Path
from typing import Dict, List, NoReturn, Optional, Sequence, Tuple

Options = Dict[str, str]
Row = Dict[str, str]

GENERATED_DATA = {
    "--num-samples": "1000000",
    "--dimensions": "25",
    "--clusters": "50",
    "--spread": "3.5",
}
# Pruning would unbalance the shards, so `brute` gives every rank the same work.
METHOD = {
    "--seed": "1234",
    "--init": "random",
    "--convergence-threshold": "0.0001",
    "--max-iterations": "100000",
    "--algorithm": "brute",
    "--threads": "1",
}
# Open MPI otherwise refuses to start in a container, where everybody is root.
AS_ROOT = {"OMPI_ALLOW_RUN_AS_ROOT": "1", "OMPI_ALLOW_RUN_AS_ROOT_CONFIRM": "1"}
OVERSUBSCRIBED = {
    "OMPI_MCA_rmaps_base_oversubscribe": "1",
    "PRTE_MCA_rmaps_default_mapping_policy": ":oversubscribe",
    "OMPI_MCA_mpi_yield_when_idle": "1",
    "OMP_WAIT_POLICY": "passive",
}
COLUMNS = (
    "processes,threads,nodes,samples,iterations,trials,mean_seconds,stddev_seconds,"
    "speedup,efficiency,karp_flatt,oversubscribed,mode"
).split(",")


def fail(message: str, status: int = 1) -> NoReturn:
    print(f"{Path(sys.argv[0]).name}: {message}", file=sys.stderr)
    sys.exit(status)


def karp_flatt(speedup: float, processes: float) -> float:
    """The serial share that would explain this speedup under Amdahl's law."""
    return (1 / speedup - 1 / processes) / (1 - 1 / processes)


def summarise(trials: Sequence[Row], cores: int, mode: str) -> List[Row]:
    """One row for each rank count, measured against the smallest."""
    groups: Dict[int, List[Row]] = {}
    for trial in trials:
        groups.setdefault(int(trial["processes"]), []).append(trial)
    seconds = {p: [float(trial["seconds"]) for trial in group] for p, group in groups.items()}
    base = min(groups)
    rows = []
    for processes, group in sorted(groups.items()):
        times = seconds[processes]
        figures = {"mean_seconds": statistics.mean(times)}
        if len(times) > 1:
            figures["stddev_seconds"] = statistics.stdev(times)
        oversubscribed = processes * int(group[0]["threads"]) > cores
        if not oversubscribed:
            growth = processes / base
            work = growth if mode == "weak" else 1
            speedup = work * statistics.mean(seconds[base]) / figures["mean_seconds"]
            figures.update(speedup=speedup, efficiency=speedup / growth)
            if mode == "strong" and processes != base:
                figures["karp_flatt"] = karp_flatt(speedup, growth)
        row = {column: group[0].get(column, "") for column in COLUMNS}
        row.update({column: f"{value:.6g}" for column, value in figures.items()})
        row.update(trials=str(len(times)), mode=mode)
        row.update(oversubscribed="yes" if oversubscribed else "no")
        rows.append(row)
    return rows


def positive(text: str) -> int:
    if not text.isdecimal() or int(text) < 1:
        raise argparse.ArgumentTypeError(f"'{text}' is not a whole number above 0")
    return int(text)


def rank_counts(text: str) -> List[int]:
    counts: List[int] = []
    for item in text.split(","):
        numbers = [positive(part.strip()) for part in item.split(":")]
        first, last = numbers[0], numbers[:2][-1]
        if len(numbers) > 3 or last < first:
            raise argparse.ArgumentTypeError(f"'{item}' is not N, FROM:TO or FROM:TO:STEP")
        counts.extend(range(first, last + 1, *numbers[2:]))
    return sorted(set(counts))


def available_cores() -> int:
    """The physical cores of the Slurm allocation, or else those this process may run on."""
    if sys.platform == "darwin":
        return int(subprocess.check_output(["sysctl", "-n", "hw.physicalcpu"]))
    cpus = os.sched_getaffinity(0)
    siblings = "/sys/devices/system/cpu/cpu{}/topology/thread_siblings_list"
    cores = len({Path(siblings.format(cpu)).read_text() for cpu in cpus})
    allocation = re.findall(r"(\d+)(?:\(x(\d+)\))?", os.environ.get("SLURM_JOB_CPUS_PER_NODE", ""))
    allocated = sum(int(count) * int(nodes or 1) for count, nodes in allocation)
    return allocated * cores // len(cpus) or cores


def experiment(given: Sequence[str]) -> Tuple[Options, List[str]]:
    """The default options with the user's in their place, and the user's other arguments."""
    parser = argparse.ArgumentParser(prog="FIT OPTIONS", add_help=False, allow_abbrev=False)
    for option in [*GENERATED_DATA, *METHOD, "--max-changed", "--weights", "--trials"]:
        parser.add_argument(option, dest=option)
    parser.add_argument("-k", dest="--clusters")
    known, others = parser.parse_known_args(given)
    chosen = {option: value for option, value in vars(known).items() if value is not None}
    has_input = any(os.path.exists(argument) for argument in others)
    defaults = dict(METHOD) if has_input else {**GENERATED_DATA, **METHOD}
    if "--max-changed" in chosen:
        del defaults["--convergence-threshold"]
    return {**defaults, **chosen}, others


def grown(options: Options, growth: float, iterations: str) -> Options:
    """The same work a rank on `growth` times the ranks: more rows, and as many iterations."""
    options = {name: value for name, value in options.items() if name != "--max-changed"}
    options["--num-samples"] = str(round(float(options["--num-samples"]) * growth))
    return {**options, "--max-iterations": iterations, "--convergence-threshold": "0"}


def output_of(command: Sequence[str], environment: Options) -> List[str]:
    try:
        return subprocess.check_output(
            command, env={**AS_ROOT, **os.environ, **environment}, universal_newlines=True
        ).splitlines()
    except OSError as error:
        fail(f"cannot run {command[0]}: {error.strerror}")
    except subprocess.CalledProcessError as error:
        fail(f"this failed with status {error.returncode}: {' '.join(command)}")


def launch(launcher: str, ranks: int, threads: int, oversubscribed: bool) -> List[str]:
    command = [*shlex.split(launcher), "-n", str(ranks)]
    if command[0].endswith("srun"):
        return command + ["--overcommit" if oversubscribed else f"--cpus-per-task={threads}"]
    # By default mpiexec may bind a rank to one core, which would starve its threads.
    return command + (["--bind-to", "none"] if oversubscribed or threads > 1 else [])


def write_csv(path: Path, rows: Sequence[Row]) -> None:
    with path.open("w", newline="") as file:
        writer = csv.DictWriter(file, list(rows[0]), lineterminator="\n")
        writer.writeheader()
        writer.writerows(rows)


def print_table(rows: Sequence[Row]) -> None:
    shown = ["processes", "mean_seconds", "stddev_seconds", "speedup", "efficiency", "karp_flatt"]
    print(*(f"{column:>14}" for column in shown))
    for row in rows:
        note = "  more ranks than cores" if row["oversubscribed"] == "yes" else ""
        print(" ".join(f"{row[column]:>14}" for column in shown).rstrip() + note)


def find_program() -> Optional[str]:
    """The kmeans_mpi beside this script, else the checkout's, else the one on PATH."""
    here = Path(__file__).resolve().parent
    folders = [here, os.environ.get("KMEANS_BUILD_DIR", here.parent / "build"), *os.get_exec_path()]
    return shutil.which("kmeans_mpi", path=os.pathsep.join(map(str, folders)))


def parse(arguments: Sequence[str]) -> argparse.Namespace:
    defaults = " ".join(f"{name} {value}" for name, value in {**GENERATED_DATA, **METHOD}.items())
    parser = argparse.ArgumentParser(
        usage="%(prog)s [OPTIONS] -o DIR [-- FIT OPTIONS]",
        description=__doc__,
        epilog=f"FIT OPTIONS go to kmeans_mpi, and may name input files. The defaults: {defaults}",
        allow_abbrev=False,
    )
    add = parser.add_argument
    add("-o", "--output", type=Path, required=True, metavar="DIR", help="folder for the results")
    add("--ranks", type=rank_counts, default="1:10", help="such as 1,2,4 or 8:64:8 (default 1:10)")
    add("--trials", type=positive, default=10, help="fits at each count (default 10)")
    add(
        "--mode",
        choices=["strong", "weak"],
        default="strong",
        help="strong (default): the same rows at every count; weak: the same rows a rank",
    )
    add(
        "--launcher",
        default="srun --mpi=pmix" if "SLURM_JOB_ID" in os.environ else "mpiexec",
        help="the command that takes -n RANKS (default: %(default)s)",
    )
    add("--cores", type=positive, help="cores in all (default: the job's, or this machine's)")
    add("--program", default=find_program(), help="the kmeans_mpi to measure")
    add("--overwrite", action="store_true", help="replace an earlier study in DIR")
    return parser.parse_args(arguments)


def measure(study: argparse.Namespace, options: Options, others: Sequence[str]) -> List[Row]:
    """Runs the trials, saving after each count so that a job cut short keeps what it has."""
    header = output_of([study.program, "--print-header"], {})[0].split(",")
    threads = int(options["--threads"])
    trials: List[Row] = []
    for ranks in study.ranks:
        print(f"Timing {ranks} rank{'s' * (ranks > 1)}", file=sys.stderr, flush=True)
        fit = options
        if study.mode == "weak" and trials:
            fit = grown(options, ranks / study.ranks[0], trials[0]["iterations"])
        oversubscribed = ranks * threads > study.cores
        command = launch(study.launcher, ranks, threads, oversubscribed)
        command += [study.program, *others, *(word for pair in fit.items() for word in pair)]
        lines = output_of(command, OVERSUBSCRIBED if oversubscribed else {})
        rows = list(csv.DictReader(lines, header))
        if {row["processes"] for row in rows} != {str(ranks)}:
            fail(f"'{study.launcher}' did not give one job of {ranks} ranks: try --launcher")
        trials += rows
        if len({trial["iterations"] for trial in trials}) > 1:
            fail(f"the fit on {ranks} ranks took other iterations than the first: no comparison")
        write_csv(study.output / "trials.csv", trials)
        write_csv(study.output / "scaling.csv", summarise(trials, study.cores, study.mode))
    return trials


def main(arguments: List[str]) -> None:
    split = arguments.index("--") if "--" in arguments else len(arguments)
    study = parse(arguments[:split])
    options, others = experiment(arguments[split + 1 :])
    options.setdefault("--trials", str(study.trials))
    study.cores = study.cores or available_cores()
    if study.program is None:
        fail("no kmeans_mpi found: build it with scripts/run.sh, or name it with --program")
    if not options["--threads"].isdecimal():
        fail(f"--threads takes a whole number, not '{options['--threads']}'", 2)
    if study.mode == "weak" and "--num-samples" not in options:
        fail("weak scaling grows generated data, so it takes no input files", 2)
    if not study.overwrite and any(study.output.glob("*.csv")):
        fail(f"{study.output} already holds results: choose another folder or add --overwrite")
    try:
        study.output.mkdir(parents=True, exist_ok=True)
        print_table(summarise(measure(study, options, others), study.cores, study.mode))
    except OSError as error:
        fail(str(error))
    plot = shutil.which("kmeans_plot", path=os.path.dirname(study.program) or None)
    sys.stdout.flush()
    if plot is None or subprocess.call([plot, str(study.output)]) != 0:
        print(f"Draw the plots where matplotlib is: kmeans_plot {study.output}", file=sys.stderr)


if __name__ == "__main__":
    main(sys.argv[1:])
