"""Runs the README's `sh` blocks. Blocks marked otherwise need a cluster or the reader's files."""

import os
import re
from pathlib import Path

from support import BUILD, CROWDED, PROGRAM, ROOT, needs_mpi, run


@needs_mpi
def test_the_commands_work_as_typed():
    blocks = re.findall(r"^```sh\n(.*?)^```", (ROOT / "README.md").read_text(), re.M | re.S)
    assert blocks
    Path("build").symlink_to(BUILD)
    Path("scripts").symlink_to(ROOT / "scripts")
    # test.sh is what runs this test.
    script = "".join(blocks).replace("scripts/test.sh", ":")
    environment = {"PATH": f"{PROGRAM.parent}:{os.environ['PATH']}", "KMEANS_CMAKE_ARGS": ""}
    run("bash", "-euxo", "pipefail", "-c", script, env={**CROWDED, **environment})
