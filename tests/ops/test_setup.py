"""scripts/setup.sh, with stand-ins for apt-get and sudo."""

import os
from pathlib import Path

import pytest
from support import ROOT, run

WITHOUT_FMT = "-DCMAKE_DISABLE_FIND_PACKAGE_fmt=ON"
OPTIONAL_OFF = " ".join(f"-DKMEANS_WITH_{part}=OFF" for part in ("MPI", "HDF5", "IMAGES"))


@pytest.fixture
def setup():
    Path("bin").mkdir()
    for name, body in {"apt-get": 'echo "apt-get $*" >&2', "sudo": '[ "$1" = -n ] || "$@"'}.items():
        Path("bin", name).write_text(f"#!/bin/sh\n{body}\n")
        Path("bin", name).chmod(0o755)
    path = {"PATH": f"{Path('bin').resolve()}:{os.environ['PATH']}"}
    script = ROOT / "scripts/setup.sh"
    return lambda commands, **options: run(
        "bash", "-euc", f'source "$0"; {commands}', script, env=path, **options
    )


def test_only_what_is_missing_is_installed_and_it_is_named_first(setup):
    done = setup(f'install_missing {WITHOUT_FMT} {OPTIONAL_OFF} "${{cmake_args[@]}}"')
    lines = done.stderr.splitlines()
    assert lines[0] == "Installing with apt-get: libfmt-dev"
    assert lines[-1].endswith(" --no-remove libfmt-dev")
    assert done.stdout == ""


def test_without_root_the_conda_route_is_explained(setup):
    done = setup("can_install() { false; }; install_packages libfmt-dev", status=1)
    assert "libfmt-dev" in done.stderr and "environment.yml" in done.stderr
    assert "apt-get" not in done.stderr
