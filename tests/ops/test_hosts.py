"""One job on three hosts that share no memory. Needs root."""

import json
from pathlib import Path

import pytest
from network import Network
from support import FIT, PROGRAM, answer, run


@pytest.fixture
def network():
    with Network(3) as hosts:
        yield hosts


def test_rows_cross_the_network_and_give_the_bytes_of_one_process(network, unbroken):
    summary = json.loads(run(*network.mpiexec(2), PROGRAM, *FIT, "--json", "-o", "out").stdout)
    assert summary["ranks"] == 6
    assert answer(Path("out")) == unbroken
    shard_bytes = summary["rows"] // 3 * summary["dimensions"] * 8
    assert network.bytes_received(network.hosts[2]) > shard_bytes


def test_parallel_input_keeps_rows_off_the_network(network):
    run(PROGRAM, "generate", "--num-samples", 300000, "--dimensions", 8, "-k", 4, "-o", "rows.npy")
    fit = [PROGRAM, "rows.npy", "-k", 4]
    run(*fit, "-o", "alone")
    run(*network.mpiexec(), *fit, "--io", "parallel", "-o", "out")
    assert answer(Path("out")) == answer(Path("alone"))
    assert network.bytes_received(network.hosts[2]) < Path("rows.npy").stat().st_size / 10


def test_trials_count_the_nodes(network):
    header = run(PROGRAM, "--print-header").stdout.strip().split(",")
    row = run(*network.mpiexec(2), PROGRAM, "--num-samples", 1000, "-k", 3, "--trials", 1).stdout
    trial = dict(zip(header, row.strip().split(",")))
    assert (trial["processes"], trial["nodes"]) == ("6", "3")
