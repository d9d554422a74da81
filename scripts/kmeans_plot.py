#!/usr/bin/env python3
"""Draw the folder that a fit, a sweep or a scaling study wrote."""

from __future__ import annotations

import argparse
import csv
import json
import sys
import textwrap
from pathlib import Path
from typing import Any, Iterator

try:
    import matplotlib
    import numpy as np
    from matplotlib.axes import Axes
    from matplotlib.colors import hsv_to_rgb
    from matplotlib.figure import Figure
    from matplotlib.ticker import MaxNLocator
    from numpy.typing import NDArray
except ImportError as missing:
    sys.exit(f"kmeans_plot: {sys.executable} has no {missing.name}; install matplotlib for it")

Pictures = Iterator[tuple[str, Figure]]

BLUE, ORANGE, GREY, INK = "#2166ac", "#e08214", "#8c8c8c", "#222222"
STYLE = {
    "text.parse_math": False,  # a column called "$ per $" is text, not a formula
    "svg.fonttype": "none",
    "savefig.dpi": 130,
    "axes.spines.top": False,
    "axes.spines.right": False,
    "axes.titlelocation": "left",
    "axes.titlesize": 11,
    "axes.axisbelow": True,
    "axes.formatter.useoffset": False,
    "axes.formatter.limits": (-4, 7),
    "axes.grid": True,
    "grid.color": "#ebebeb",
    "legend.frameon": False,
}
MOST_NUMBERED_CLUSTERS = 40


def read_table(path: Path) -> tuple[list[str], list[list[str]]]:
    with path.open(newline="", encoding="utf-8-sig") as file:
        header, *rows = filter(None, csv.reader(file))
    return header, rows


def numbers(cells: Any) -> NDArray[np.float64]:
    """An array in which an empty cell is NaN."""
    cells = np.array(cells, dtype=object)
    cells[cells == ""] = np.nan
    return np.array(cells, dtype=np.float64)


def new_axes(title: str, x_label: str, y_label: str) -> Axes:
    axes = Figure(figsize=(6.4, 4.2), layout="constrained").subplots()
    axes.set(title=title, xlabel=x_label, ylabel=y_label)
    axes.xaxis.set_major_locator(MaxNLocator(integer=True))
    return axes


# A fit


def cluster_colours(count: int) -> Any:
    if count <= 10:
        return np.array(matplotlib.colormaps["tab10"].colors)[:count]
    # Steps of the golden ratio keep any number of hues apart.
    i = np.arange(count)
    return hsv_to_rgb(np.stack([i * 0.618034 % 1, 0.85 - i % 2 * 0.3, 0.9 - i % 3 * 0.14], axis=1))


def principal_view(
    rows: NDArray[np.float64], centroids: NDArray[np.float64], standardize: bool
) -> tuple[NDArray[np.float64], NDArray[np.float64], list[str]]:
    """Rows and centroids on the rows' two principal axes, and the names of those axes."""
    centre, spread = rows.mean(axis=0), rows.std(axis=0)
    scale = np.where(spread > 0, spread, 1) if standardize else 1
    rows, centroids = (rows - centre) / scale, (centroids - centre) / scale
    # A zero row changes no axis, and gives a single row its second one.
    _, lengths, axes = np.linalg.svd(np.vstack([rows, 0 * rows[:1]]), full_matrices=False)
    shares = lengths**2 / (np.sum(lengths**2) or 1)
    names = [f"principal axis {i + 1} ({shares[i]:.0%} of the variance)" for i in range(2)]
    return rows @ axes[:2].T, centroids @ axes[:2].T, names


def read_fit(folder: Path, summary: dict[str, Any]) -> tuple[Any, Any, Any]:
    """The sampled rows as the fit saw them, their labels, and the centroids."""
    sample = numbers(read_table(folder / "sample.csv")[1])
    rows, labels = sample[:, :-1], sample[:, -1].astype(int)
    if (folder / "centroids.npy").exists():
        centroids = np.load(folder / "centroids.npy")
    else:
        centroids = numbers(read_table(folder / "centroids.csv")[1])
    rows = np.where(np.isnan(rows), np.average(centroids, axis=0, weights=summary["sizes"]), rows)
    if summary.get("metric") == "cosine":
        rows /= np.linalg.norm(rows, axis=1, keepdims=True)
    return rows, labels, centroids


def draw_clusters(folder: Path, summary: dict[str, Any]) -> Figure:
    rows, labels, centroids = read_fit(folder, summary)
    count, dimensions = centroids.shape
    names = [textwrap.fill(name[:120], 60) for name in summary["columns"]]
    if dimensions > 2:
        rows, centroids, names = principal_view(rows, centroids, summary.get("standardize", False))
    elif dimensions == 1:
        jitter = np.random.default_rng(0).uniform(-0.3, 0.3, len(rows))
        rows = np.column_stack([rows, labels + jitter])
        centroids, names = np.column_stack([centroids, np.arange(count)]), [*names, "cluster"]

    title = f"{count:,} cluster{'s' * (count > 1)} of {summary['rows']:,} rows"
    title += f" in {dimensions:,} dimensions" * (dimensions > 2)
    title += f" ({len(rows):,} rows shown)" * (len(rows) < summary["rows"])
    title += ", not converged" * (not summary["converged"])
    axes = Figure(figsize=(8, 6.2), layout="constrained").subplots()
    axes.set(title=title, xlabel=names[0], ylabel=names[1])
    if dimensions == 1:
        axes.yaxis.set_major_locator(MaxNLocator(integer=True))
    colours = cluster_colours(count)
    size = np.clip(20000 / len(rows), 6, 36)
    axes.scatter(*rows.T, c=colours[labels], s=size, alpha=0.75, linewidths=0)
    if count > MOST_NUMBERED_CLUSTERS:
        size = np.clip(2500 / count, 1, 20)
        axes.scatter(*centroids.T, c=INK, s=size, linewidths=0, label="centroids")
    else:
        # Rings, so that a tight cluster shows through its centroid.
        axes.scatter(*centroids.T, c="none", s=70, edgecolors=INK, lw=1.4, label="centroids")
        for cluster, (centroid, colour) in enumerate(zip(centroids, colours)):
            tag = {"boxstyle": "round,pad=0.2", "facecolor": "white", "edgecolor": colour}
            axes.annotate(str(cluster), centroid, (7, 7), textcoords="offset points", bbox=tag)
    axes.legend(loc="lower right", bbox_to_anchor=(1, 1), borderaxespad=0)
    return axes.figure


def fit_pictures(folder: Path, summary: dict[str, Any]) -> Pictures:
    yield "clusters", draw_clusters(folder, summary)
    sizes = summary["sizes"]
    if len(sizes) > MOST_NUMBERED_CLUSTERS:
        axes = new_axes("Cluster sizes", "clusters, largest first", "rows")
        axes.stairs(sorted(sizes, reverse=True), fill=True, color=BLUE)
    else:
        axes = new_axes("Cluster sizes", "cluster", "rows")
        axes.bar(range(len(sizes)), sizes, color=cluster_colours(len(sizes)))
    yield "sizes", axes.figure


# A sweep


def sweep_pictures(summary: dict[str, Any]) -> Pictures:
    def draw(axes: Axes, score: str) -> None:
        clusters = [result["clusters"] for result in summary["results"]]
        values = numbers([result[score] for result in summary["results"]])
        axes.plot(clusters, values, "o-", color=BLUE, markersize=4)
        axes.xaxis.set_major_locator(MaxNLocator(integer=True))
        if suggested := summary["suggested_clusters"]:
            axes.axvline(suggested, color=ORANGE, ls="--", label=f"suggested: k = {suggested}")

    axes = new_axes("Inertia: look for the elbow", "clusters (k)", "inertia")
    draw(axes, "inertia")
    inertias = [result["inertia"] for result in summary["results"]]
    if max(inertias) > 20 * min(inertias) > 0:
        axes.set(yscale="log", ylabel="inertia (logarithmic)")
        plain_log_ticks(axes.yaxis)
    axes.legend()
    yield "elbow", axes.figure

    scores = {
        "silhouette": "Silhouette (higher is better)",
        "davies_bouldin": "Davies-Bouldin (lower is better)",
        "calinski_harabasz": "Calinski-Harabasz (higher is better)",
    }
    figure = Figure(figsize=(6.4, 7.2), layout="constrained")
    for axes, (score, title) in zip(figure.subplots(3, sharex=True), scores.items()):
        draw(axes, score)
        axes.set_title(title)
    axes.set_xlabel("clusters (k)")
    axes.legend()
    yield "scores", figure


def plain_log_ticks(axis: Any) -> None:
    """The default labels of a logarithmic axis are formulas, which STYLE turns off."""
    axis.set_major_formatter("{x:g}")
    axis.set_minor_formatter("")


# A scaling study


def scaling_pictures(folder: Path) -> Pictures:
    header, rows = read_table(folder / "scaling.csv")
    table = dict(zip(header, zip(*rows)))
    ranks, mean = numbers(table["processes"]), numbers(table["mean_seconds"])
    scales = np.array(table["oversubscribed"]) == "no"
    weak = table["mode"][0] == "weak"
    samples, trials = int(table["samples"][0]), int(table["trials"][0])
    what = f"{samples // int(ranks[0]):,} rows a rank" if weak else f"{samples:,} rows"
    what = f"{table['mode'][0]} scaling, {what}, {trials} trial{'s' * (trials > 1)}"
    growth = ranks / ranks[0]

    # name, title, y label, column, the ideal, and whether it makes sense without enough cores
    plots = [
        ("time", "Run time", "seconds", "mean_seconds", mean[0] / growth ** (not weak), True),
        ("deviation", "Standard deviation of run time", "seconds", "stddev_seconds", None, True),
        ("speedup", "Speedup", f"speedup over p = {ranks[0]:g}", "speedup", growth, False),
        ("efficiency", "Efficiency", "efficiency", "efficiency", growth / growth, False),
        ("karp_flatt", "Karp-Flatt metric", "measured serial share", "karp_flatt", None, False),
    ]
    for name, title, label, column, ideal, is_time in plots:
        if weak and name == "karp_flatt":
            continue
        axes = new_axes(f"{title}\n{what}", "ranks (p)", label)
        values = numbers(table[column])
        error = np.nan_to_num(numbers(table["stddev_seconds"])) * (name == "time")
        if ideal is not None:
            axes.plot(ranks[scales], ideal[scales], "--", color=GREY, label="ideal")
        axes.errorbar(
            ranks[scales], values[scales], error[scales], fmt="o-", color=BLUE, label="measured"
        )
        if is_time and not scales.all():
            crowded = ranks[~scales], values[~scales], error[~scales]
            axes.errorbar(*crowded, fmt="x", color=GREY, label="more ranks than cores: not scaling")
        elif not scales.all():
            axes.set_xlabel("ranks (p); counts above the number of cores are left out")
        shown = ranks if is_time else ranks[scales]
        if len(shown) > 3 and shown[-1] > 2 * shown[0] * len(shown):
            axes.set_xscale("log", base=2)
            plain_log_ticks(axes.xaxis)
        if 0 < len(shown) <= 16:
            axes.set_xticks(shown)
        if axes.get_xscale() == "log" and name in ("speedup", "time") and ideal[0] != ideal[-1]:
            axes.set_yscale("log", base=2)
            plain_log_ticks(axes.yaxis)
        else:
            low, high = axes.dataLim.intervaly if np.isfinite(values).any() else (0, 1)
            axes.set_ylim(min(0, 1.15 * low), max(1.15 * high, -0.15 * low) or 1)
        if len(axes.get_legend_handles_labels()[1]) > 1:
            axes.legend()
        yield name, axes.figure


def pictures(folder: Path) -> Pictures:
    if (folder / "scaling.csv").exists():
        return scaling_pictures(folder)
    if (folder / "summary.json").exists():
        summary = json.loads((folder / "summary.json").read_bytes())
        if "results" in summary:
            return sweep_pictures(summary)
        if (folder / "sample.csv").exists():
            return fit_pictures(folder, summary)
    sys.exit(f"kmeans_plot: {folder} is not the -o folder of a fit, a sweep or a scaling study")


def main() -> None:
    parser = argparse.ArgumentParser(prog="kmeans_plot", description=__doc__, allow_abbrev=False)
    add = parser.add_argument
    add("folder", type=Path, metavar="DIR", help="what was given to -o")
    add("-o", "--output", type=Path, metavar="OUT", help="folder for the pictures (default: DIR)")
    add("--format", choices=["png", "svg", "pdf"], default="png", help="(default: png)")
    arguments = parser.parse_args()
    output = arguments.output or arguments.folder
    matplotlib.rcParams.update(STYLE)
    try:
        for name, figure in pictures(arguments.folder):
            output.mkdir(parents=True, exist_ok=True)
            path = output / f"{name}.{arguments.format}"
            figure.savefig(path)
            print(path)
    except OSError as error:
        sys.exit(f"kmeans_plot: {error}")
    except (ValueError, LookupError, TypeError) as error:
        sys.exit(f"kmeans_plot: the results in {arguments.folder} are damaged: {error!r}")


if __name__ == "__main__":
    main()
