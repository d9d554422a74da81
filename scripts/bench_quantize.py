#!/usr/bin/env python3
"""Compare `kmeans_mpi quantize` with pngquant on opaque images, without dithering.

Prints a Markdown table of mean CIELAB error, whole-process time and file size. pngquant reads
only PNG, so both get the same PNG of each image's pixels. Needs numpy, Pillow and pngquant.
"""

import argparse
import math
import statistics
import subprocess
import tempfile
import time
from pathlib import Path

import numpy as np
from numpy.typing import NDArray
from PIL import Image

SRGB_TO_XYZ = np.array(
    [[0.412456, 0.357576, 0.180438], [0.212673, 0.715152, 0.072175], [0.019334, 0.119192, 0.950304]]
)


def cielab(path: Path) -> NDArray[np.float64]:
    levels = np.arange(256) / 255
    linear = np.where(levels <= 0.04045, levels / 12.92, ((levels + 0.055) / 1.055) ** 2.4)
    xyz = linear[np.asarray(Image.open(path).convert("RGB"))] @ SRGB_TO_XYZ.T / SRGB_TO_XYZ.sum(1)
    x, y, z = np.where(xyz > (6 / 29) ** 3, np.cbrt(xyz), xyz * 841 / 108 + 4 / 29).T
    return np.array([116 * y - 16, 500 * (x - y), 200 * (y - z)])


def milliseconds(command: list[str]) -> float:
    start = time.perf_counter()
    subprocess.run(command, check=True, stdout=subprocess.DEVNULL)
    return 1000 * (time.perf_counter() - start)


def compare(program: str, source: Path, k: int, runs: int) -> str:
    outputs = [source.with_name("ours.png"), source.with_name("theirs.png")]
    commands = [
        [program, "quantize", str(source), "-k", str(k), "--overwrite", "-o", str(outputs[0])],
        ["pngquant", "--nofs", "--force", "--output", str(outputs[1]), str(k), str(source)],
    ]
    # In turns, so that a change in the machine's load meets both.
    turns = [[milliseconds(command) for command in commands] for _ in range(runs)]
    times = [statistics.median(column) for column in zip(*turns)]
    original = cielab(source)
    errors = [float(np.linalg.norm(cielab(out) - original, axis=0).mean()) for out in outputs]
    sizes = [out.stat().st_size / 1000 for out in outputs]
    return " | ".join(
        f"{ours:.{digits}f} / {theirs:.{digits}f} = {ours / theirs if theirs else math.nan:.2f}"
        for (ours, theirs), digits in [(errors, 2), (times, 0), (sizes, 0)]
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("images", nargs="+", type=Path)
    parser.add_argument("--program", default=str(Path(__file__).parents[1] / "build/kmeans_mpi"))
    parser.add_argument("--colours", nargs="+", type=int, default=[16, 256])
    parser.add_argument("--runs", type=int, default=7)
    arguments = parser.parse_args()

    print("| Image | k | Error: ours / pngquant | Milliseconds | Kilobytes |")
    print("|---|---|---|---|---|")
    with tempfile.TemporaryDirectory() as folder:
        source = Path(folder, "source.png")
        for path in arguments.images:
            Image.open(path).convert("RGB").save(source, icc_profile=None)
            for k in arguments.colours:
                row = compare(arguments.program, source, k, arguments.runs)
                print(f"| {path.name} | {k} | {row} |", flush=True)


if __name__ == "__main__":
    main()
