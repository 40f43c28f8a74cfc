import math
import subprocess
import sys
from contextlib import suppress
from dataclasses import replace
from fractions import Fraction

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import mwuflow
from mwuflow.network.numbers import pack
from tests.graphs import KINDS, brute_force, networks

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
    problems = "mwuflow.maxflow.", "mwuflow.multicommodity.", "mwuflow.planning.upgrades."
    inside = {name.rpartition(".")[2] for name in loaded if name.startswith(problems)}
    assert inside == {"result", "verify", "verify_cost", "demands", "lanes", "prices"}
    assert not {"mwuflow.learn", "mwuflow.electrical"} & set(loaded)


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


def test_large_flows_hide_no_imbalance():
    """100 leaves node 2, which receives nothing. Beside a cycle of 4e18, floats lose that."""
    network = mwuflow.Network.from_arrays([0, 2, 2, 3], [2, 1, 3, 2], [1, 100, 2**62, 2**62])
    result = mwuflow.max_flow(network, 0, 1, eps=0)
    for flow in [0, 100, 4 * 10**18, 4 * 10**18], [0, 100, 4e18, 4e18]:
        with pytest.raises(mwuflow.CertificateError, match="not conserved at 2"):
            mwuflow.verify(replace(result, flow=np.array(flow), value=100, eps=0.5))


def holds(result):
    """What verify promises, in fractions: a billionth of the value may be out of balance."""
    network, flow = result.network, result.flow.tolist()
    if not all(abs(x) < math.inf for x in [*flow, result.value]):
        return False
    inflow = [Fraction(0)] * network.node_count
    columns = network.tail, network.head, network.capacity, network.reverse_capacity
    for tail, head, cap, back, amount in zip(*(c.tolist() for c in columns), flow, strict=True):
        if not -back <= amount <= cap:
            return False
        inflow[tail] -= Fraction(amount)
        inflow[head] += Fraction(amount)
    value, truth = Fraction(result.value), brute_force(network)
    missing = sum(map(abs, inflow[2:])) + abs(inflow[1] - value)
    allowed = 0 if result.eps == 0 and network.integral else Fraction(3, 10**9) * value
    return missing <= allowed and value - allowed <= truth <= Fraction(result.upper_bound) + allowed


SCALES = [5e-324, 1e-300, 1e-17, 1e-8, 0.5, 1, 2**53, 4 * 10**18, 2**64, 1e30, 1e308, 10**400]
SPOILERS = st.sampled_from([*SCALES, *(-x for x in SCALES), math.inf, -math.inf, math.nan])


@settings(max_examples=600)
@given(st.sampled_from(list(KINDS)[:4]).flatmap(lambda kind: networks(KINDS[kind])), st.data())
def test_whatever_passes_is_true_at_every_scale(network, data):
    result = mwuflow.max_flow(network, 0, 1, eps=0)
    numbers = [*result.flow.tolist(), result.value, result.upper_bound]
    places = st.lists(st.integers(0, len(numbers) - 1), min_size=1, max_size=3)
    with suppress(OverflowError):  # of a float beside an integer past 1e308
        for amount in data.draw(st.lists(SPOILERS, min_size=1, max_size=2)):
            for place in data.draw(places):
                numbers[place] += amount
        *flow, value, upper = numbers
        result = replace(result, flow=pack(flow), value=value, upper_bound=upper)
    result = replace(result, eps=data.draw(st.sampled_from([0, 0.5])))
    try:
        mwuflow.verify(result)
    except mwuflow.CertificateError:
        return
    assert holds(result)
