import math
import subprocess
import sys
from dataclasses import replace

import numpy as np
import pytest

import mwuflow

NETWORK = mwuflow.Network.from_arrays([0, 2, 3, 0], [2, 3, 1, 3], [5.5, 2, 9, 1])
RIGHT = mwuflow.FlowResult(
    NETWORK, (0,), (1,), np.array([2.0, 2, 3, 1]), np.array([1, 0, 1, 0], bool), 3.0, 3.0, 0.01, 1
)


def test_a_right_answer_passes():
    assert mwuflow.verify(RIGHT) is None


@pytest.mark.parametrize(
    ("spoiled", "complaint"),
    [
        ({"value": 3.001}, "reaches the sink"),
        ({"value": math.nan}, "not an amount"),
        ({"upper_bound": 2.999}, "cut's capacity"),
        ({"flow": np.array([2.5, 2.5, 3, 0.5])}, "outside its capacity"),
        ({"flow": np.array([2, 2, 1, -1.0]), "value": 1.0}, "outside its capacity"),
        ({"flow": np.array([2, math.nan, 3, 1])}, "outside its capacity"),
        ({"flow": np.array([2 + 1e-8, 2, 3, 1])}, "not conserved at 2"),
        ({"flow": np.array([2.0, 2, 3])}, "number of edges"),
        ({"flow": np.array([1.0, 1, 2, 1]), "value": 2.0}, "gap"),
        ({"source_side": np.ones(4, bool), "upper_bound": 0}, "does not separate"),
        ({"source_side": np.array([1, 0, 0, 0], bool)}, "cut's capacity"),
        ({"sinks": (7,)}, "not in the graph"),
    ],
)
def test_a_spoiled_answer_fails(spoiled, complaint):
    with pytest.raises(mwuflow.CertificateError, match=complaint):
        mwuflow.verify(replace(RIGHT, **spoiled))


def test_one_unit_too_much_is_seen_past_2_to_the_53():
    network = mwuflow.Network.from_arrays([0], [1], [2**60 - 1])
    side = np.array([True, False])
    claim = mwuflow.FlowResult(
        network, (0,), (1,), np.array([2.0**60]), side, 2.0**60, 2**60 - 1, 0.1, 1
    )
    with pytest.raises(mwuflow.CertificateError, match="outside its capacity"):
        mwuflow.verify(claim)


def test_it_imports_no_solver():
    program = "import sys; from mwuflow import verify; print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", program], text=True).split()
    packages = {name.split(".")[1] for name in loaded if name.startswith("mwuflow.")}
    assert packages == {"answer", "arrays", "errors", "network"}


def test_a_small_node_is_held_to_its_capacity_beside_a_large_value():
    edges = [0, 0, 2], [1, 2, 1], [1e12 + 0.5, 100, 200]
    result = mwuflow.max_flow(mwuflow.Network.from_arrays(*edges), 0, 1, eps=0)
    closed = mwuflow.Network.from_arrays(*edges, node_capacity=[math.inf, math.inf, 0])
    with pytest.raises(mwuflow.CertificateError, match="enters the node 2"):
        mwuflow.verify(replace(result, network=closed))


def test_an_exact_integer_answer_gets_no_tolerance():
    result = mwuflow.max_flow(mwuflow.Network.from_arrays([0, 2], [2, 1], 10**12), 0, 1, eps=0)
    with pytest.raises(mwuflow.CertificateError, match="in integers"):
        mwuflow.verify(replace(result, flow=np.array([1e12 - 900, 1e12])))
