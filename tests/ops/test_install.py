"""The installed product, away from the checkout. KMEANS_PREFIX names one installed elsewhere."""

import os
import re
import shutil
from pathlib import Path

import pytest
from support import BUILD, ROOT, mpiexec, needs_mpi, run


@pytest.fixture(scope="module")
def prefix(tmp_path_factory):
    if "KMEANS_PREFIX" in os.environ:
        return Path(os.environ["KMEANS_PREFIX"])
    folder = tmp_path_factory.mktemp("package")
    run("cpack", "-G", "TGZ", "--config", BUILD / "CPackConfig.cmake", "-B", folder)
    (package,) = folder.glob("*.tar.gz")
    run("tar", "xf", package, "--strip-components=1", "-C", tmp_path_factory.mktemp("a prefix"))
    return next(folder.parent.glob("a prefix*[0-9]"))


def test_nothing_points_back_to_the_checkout(prefix):
    for path in filter(Path.is_file, prefix.rglob("*")):
        content = path.read_bytes()
        if b"\0" not in content:
            assert not any(os.fsencode(folder) + b"/" in content for folder in (ROOT, BUILD)), path


def test_a_fit_is_run_and_drawn(prefix):
    run(prefix / "bin/kmeans_mpi", "--num-samples", 500, "-k", 3, "-o", "out")
    run(prefix / "bin/kmeans_plot", "out")
    assert Path("out/clusters.png").read_bytes().startswith(b"\x89PNG")


@needs_mpi
def test_the_slurm_scripts_find_the_installed_programs(prefix):
    scripts = prefix / "share/kmeans/slurm"
    study = "--ranks 1 --trials 1 -o study -- --num-samples 500 -k 3".split()
    job = {"KMEANS_SLURM_DIR": str(scripts), "KMEANS_LAUNCHER": "mpiexec", "KMEANS_BUILD_DIR": ""}
    run(scripts / "scaling.sbatch", *study, env=job)
    assert Path("study/speedup.png").exists()


def test_the_manual_has_every_option_of_every_command(prefix):
    manual = (prefix / "share/man/man1/kmeans_mpi.1").read_text().replace("\\-", "-")
    for command in ("fit", "predict", "sweep", "generate", "compare"):
        section = manual.split(f'.SH "kmeans_mpi {command}"')[1].split("\n.SH")[0]
        usage = run(prefix / "bin/kmeans_mpi", command, "--help").stdout
        assert re.findall("--[a-z-]+", section) == re.findall("--[a-z-]+", usage) != []


@pytest.mark.parametrize(
    "typed, offered",
    [
        ("swe", "sweep"),
        ("a.csv --clu", "--clusters"),
        ("compare --js", "--json"),
        ("compare --clu", ""),
    ],
)
def test_completion(prefix, typed, offered):
    script = """source "$0"; COMP_WORDS=("$@"); COMP_CWORD=$(($# - 1))
        _kmeans_mpi "$1" "${COMP_WORDS[COMP_CWORD]}"; printf %s "${COMPREPLY[*]}" """
    completion = prefix / "share/bash-completion/completions/kmeans_mpi"
    done = run("bash", "-c", script, completion, prefix / "bin/kmeans_mpi", *typed.split())
    assert done.stdout == offered


@needs_mpi
def test_the_example_clusters_its_rows_on_its_own_communicator(prefix):
    shutil.copytree(ROOT / "docs/example", "example")
    run("cmake", "-S", "example", "-B", "build", f"-DCMAKE_PREFIX_PATH={prefix}")
    run("cmake", "--build", "build")
    lines = run(*mpiexec(4), "build/example").stdout.splitlines()
    assert sorted(lines) == ["team 0: 1 and 101", "team 1: 2 and 102"]
