import math
from fractions import Fraction
from itertools import product

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from mwuflow import Network
from mwuflow.peers.solvers import NETWORKX, ORTOOLS, PEERS, SCIPY, CannotHold

NODES = 6
each_peer = pytest.mark.parametrize(
    "peer", [peer for peer in PEERS if peer.installed], ids=lambda peer: peer.name
)
nodes = st.integers(0, NODES - 1)
amounts = st.sampled_from([0, 1, 7, 1000, 0.1, 2.25, math.inf])


def network_of(edges):
    return Network.from_arrays(*([e[i] for e in edges] for i in range(4)), node_count=NODES)


def smallest_cut(edges, sources, sinks):
    def capacity(side):
        cut = [c if side[u] else back for u, v, c, back in edges if side[u] != side[v]]
        return math.inf if math.inf in cut else sum(Fraction(str(c)) for c in cut)

    choices = [[1] if v in sources else [0] if v in sinks else [0, 1] for v in range(NODES)]
    return float(min(map(capacity, product(*choices))))


@each_peer
@settings(deadline=None, derandomize=True)
@given(
    st.lists(st.tuples(nodes, nodes, amounts, amounts), max_size=12), st.booleans(), st.booleans()
)
def test_the_value_is_that_of_the_smallest_cut(peer, edges, undirected, several):
    if undirected:
        edges = [(u, v, capacity, capacity) for u, v, capacity, _ in edges]
    terminals = ([0, 1], [5, 4]) if several else ([0], [5])
    assert peer(network_of(edges), *terminals) == smallest_cut(edges, *terminals)


@each_peer
@pytest.mark.parametrize(
    ("capacities", "refusing"),
    [
        ([2**31 - 1], []),
        ([2**31], [SCIPY]),
        ([2**30, 2**30], [SCIPY]),
        ([2**53 + 1], [SCIPY]),
        ([2**62, 2**62, 1], [SCIPY, ORTOOLS]),
        ([2**63], [SCIPY, ORTOOLS]),
        ([1e-300, 1e300], [SCIPY, ORTOOLS]),
    ],
)
def test_a_peer_is_right_or_refuses(peer, capacities, refusing):
    network = network_of([(0, 1, capacity, 0) for capacity in capacities])
    if peer in refusing:
        with pytest.raises(CannotHold):
            peer(network, [0], [1])
    else:
        assert peer(network, [0], [1]) == sum(capacities)


@each_peer
@pytest.mark.parametrize(
    ("limits", "value"),
    [({}, 20), ({2: 3}, 3), ({0: 1.5}, 11.5), ({0: 1, 1: 2}, 3), ({3: 4, 4: 0}, 4)],
)
def test_a_node_limits_what_passes_leaves_or_enters(peer, limits, value):
    nodes = [limits.get(node, math.inf) for node in range(5)]
    network = Network.from_arrays([0, 2, 2, 4], [2, 1, 3, 2], 10, 10, node_capacity=nodes)
    assert peer(network, [0, 1], [3, 4]) == value


def test_decimals_add_up_as_written():
    assert NETWORKX(network_of([(0, 1, 0.1, 0), (0, 1, 0.2, 0)]), [0], [1]) == 0.3
