import os
import pty
import subprocess
from collections import Counter
from pathlib import Path

import numpy as np
import pytest
from images import opened, photo, png_of, quantize, rgba

RED, BLUE, CLEAR = [255, 0, 0, 255], [0, 0, 255, 255], [0, 0, 0, 0]
FLAG = png_of(np.array([[RED, BLUE, [0, 255, 0, 0], [0, 128, 0, 0]]]), colour_type=6)
PHOTO = png_of(photo(160, 120))


def test_transparent_pixels_stay_so_and_lend_no_colour(kmeans, ranks):
    facts, output = quantize(kmeans, FLAG, 3, ranks=ranks)
    assert [entry["rgba"] for entry in facts["palette"]] == [CLEAR, RED, BLUE]
    assert np.array(opened(output).convert("RGBA")).tolist() == [[RED, BLUE, CLEAR, CLEAR]]


@pytest.mark.parametrize("dither", [[], ["--dither"]])
@pytest.mark.parametrize("k, depth", [(1, 1), (2, 1), (3, 2), (16, 4), (256, 8), (257, None)])
def test_the_summary_lists_the_colours_of_the_file(kmeans, k, depth, dither):
    facts, output = quantize(kmeans, PHOTO, k, *dither)
    assert tuple(output[24:26]) == ((depth, 3) if depth else (8, 2))
    counts = Counter("#%02x%02x%02x" % tuple(p[:3]) for row in rgba(opened(output)) for p in row)
    assert {entry["hex"]: entry["pixels"] for entry in facts["palette"]} == counts
    assert len(counts) == k
    assert all(entry["share"] == entry["pixels"] / (160 * 120) for entry in facts["palette"])


def test_threads_change_nothing_but_the_seed_does(kmeans):
    expected = quantize(kmeans, PHOTO, 40, "--threads", 1)
    assert quantize(kmeans, PHOTO, 40, "--threads", 3) == expected
    assert quantize(kmeans, PHOTO, 40, "--seed", 7) != expected


def test_ranks_change_nothing(kmeans):
    assert quantize(kmeans, PHOTO, 40, ranks=3) == quantize(kmeans, PHOTO, 40)


# pngquant 2.17's mean CIELAB error, by scripts/bench_quantize.py.
@pytest.mark.parametrize(
    "name, k, peer",
    [
        ("coffee.png", 16, 5.393),
        ("coffee.png", 256, 1.832),
        ("hubble_deep_field.jpg", 16, 2.863),
        ("hubble_deep_field.jpg", 256, 1.301),
    ],
)
def test_photographs_come_out_closer_than_with_pngquant(kmeans, name, k, peer, shared_data):
    assert (
        quantize(kmeans, (shared_data / "images" / name).read_bytes(), k)[0]["mean_error"]
        < 0.95 * peer
    )


def test_the_plain_summary(kmeans):
    Path("flag.png").write_bytes(FLAG)
    assert kmeans("quantize", "flag.png", "-k", 3).stdout.splitlines() == [
        "4 x 1 pixels, all colours kept (3)",
        "  #00000000  50.00%  transparent",
        "  #ff0000    25.00%",
        "  #0000ff    25.00%",
    ]


@pytest.mark.parametrize("no_color, swatches", [("", 1), ("1", 0)])
def test_a_terminal_gets_swatches(kmeans, no_color, swatches):
    Path("flag.png").write_bytes(FLAG)
    screen, terminal = pty.openpty()
    command = kmeans.command("quantize", "flag.png", "-k", 3)
    subprocess.run(
        command, stdout=terminal, env=kmeans.environment({"NO_COLOR": no_color}), check=True
    )
    assert os.read(screen, 4096).count(b"\x1b[48;2;255;0;0m") == swatches


@pytest.mark.parametrize(
    "words, status, cause",
    [
        ("flag.png -k 3 -o flag.png --overwrite", 1, "input"),
        ("flag.png -k 3 -o old.png", 1, "--overwrite"),
        ("flag.png -k 3 -o new.jpg", 2, ".png"),
        ("flag.png -k 1 -o new.png", 1, "at least 2"),
        ("flag.png -k 0", 2, "65536"),
        ("flag.png", 2, "-k"),
        ("flag.png old.png -k 3", 2, "one IMAGE"),
        ("lost.png -k 3", 1, "lost.png: No such file"),
        (". -k 3", 1, "directory"),
    ],
)
def test_a_wrong_command_touches_no_file(kmeans, words, status, cause):
    before = {"flag.png": FLAG, "old.png": PHOTO}
    for name, content in before.items():
        Path(name).write_bytes(content)
    assert cause in kmeans("quantize", *words.split(), status=status).stderr
    assert {path.name: path.read_bytes() for path in Path().iterdir()} == before


def test_the_help_says_what_verbose_does_here(kmeans):
    assert "list every colour" in kmeans("quantize", "--help").stdout
