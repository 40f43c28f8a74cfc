from dataclasses import replace
from itertools import islice, pairwise

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import mwuflow
from mwuflow.compiled.kernel import Interpreter
from tests.graphs import FRACTIONS, SMALL_INTEGERS, networks


def carrying(tail, head, flow):
    """A result with this very flow, from node 0 to node 1."""
    network = mwuflow.Network.from_arrays(tail, head, flow)
    value = sum(network.capacity[network.head == 1].tolist())
    side = np.arange(network.node_count) == 0
    return mwuflow.FlowResult(network, (0,), (1,), network.capacity, side, value, value, 0, 0)


def broom(amounts, handle):
    """Parallel edges that all feed one chain: the paths are far longer in all than the graph."""
    chain = [*range(2, 2 + handle), 1]
    tail, head = [0] * len(amounts) + chain[:-1], [2] * len(amounts) + chain[1:]
    return carrying(tail, head, amounts + [sum(amounts)] * handle)


@pytest.mark.parametrize(
    ("capacities", "eps"),
    [(SMALL_INTEGERS, 0), (SMALL_INTEGERS, 0.01), (FRACTIONS, 0), (st.integers(0, 2**80), 0)],
    ids=["integers", "approximate", "fractions", "huge"],
)
@given(data=st.data())
def test_paths_add_up_to_the_flow(capacities, eps, data):
    network = data.draw(networks(capacities))
    sources, sinks = ([0, 2], [1, 3]) if network.node_count > 6 else ([0], [1])
    result = mwuflow.max_flow(network, sources, sinks, eps=eps)
    paths, flow = list(result.paths()), [0] * network.edge_count
    for amount, nodes, edges in paths:
        assert amount > 0 and nodes[0] in sources and nodes[-1] in sinks
        assert len(set(nodes)) == len(nodes)
        for step, edge in zip(pairwise(nodes), edges, strict=True):
            flow[edge] += {step: amount, step[::-1]: -amount}[network.edge_ends(edge)]
    assert all(first.amount >= second.amount for first, second in pairwise(paths))
    slack = 1e-9 * result.value if result.flow.dtype.kind == "f" else 0
    assert all(abs(a - b) <= slack for a, b in zip(flow, result.flow.tolist(), strict=True))
    assert abs(sum(path.amount for path in paths) - result.value) <= slack


@pytest.mark.parametrize("interpreted", [0, 1e9])
@given(st.lists(st.integers(50, 70), max_size=60), st.sampled_from([1, 0.25, 2**70]))
def test_order_holds_when_a_phase_outgrows_its_buffer(interpreted, amounts, unit):
    Interpreter.seconds_left = interpreted
    amounts = [amount * unit for amount in amounts]
    assert [path.amount for path in broom(amounts, 30).paths()] == sorted(amounts, reverse=True)


@pytest.mark.parametrize("step", [0, 1])
def test_the_first_paths_do_not_wait_for_billions_of_steps(step):
    amounts = [10**6 + step * k for k in range(100_000)]
    first = islice(broom(amounts, 100_000).paths(), 2)
    assert [path.amount for path in first] == amounts[:-3:-1]


@pytest.mark.parametrize("scale", [1e-300, 1, 1e300])
def test_rounding_leaves_no_paths(scale):
    flow = scale * np.array([0.1 + 0.2, 0.3, 0.05, 0.05, 1e-17])
    paths = carrying([0, 2, 0, 2, 0], [2, 1, 2, 1, 1], flow).paths()
    assert [path.amount / scale for path in paths] == pytest.approx([0.3, 0.05])


def test_a_cycle_is_reported():
    result = replace(carrying([0, 2, 3, 2], [2, 3, 2, 1], 1), flow=np.array([1, 1, 1, 1]))
    with pytest.raises(mwuflow.CertificateError, match="cycle"):
        list(result.paths())
