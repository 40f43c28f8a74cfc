"""Random small networks, and their maximum flow by brute force in exact arithmetic."""

import math
from fractions import Fraction
from itertools import product

from hypothesis import strategies as st

import mwuflow

SMALL_INTEGERS = st.integers(0, 20)
FRACTIONS = st.one_of(st.just(0.0), st.floats(1e-3, 1e3))


@st.composite
def networks(draw, capacities=SMALL_INTEGERS, undirected=False):
    """Up to 8 nodes with parallel, opposite and zero edges and loops. The terminals are 0 and 1."""
    n = draw(st.integers(2, 8))
    node = st.integers(0, n - 1)
    kinds = st.just("both") if undirected else st.sampled_from(["arc", "both", "uneven"])
    edges = draw(st.lists(st.tuples(node, node, capacities, capacities, kinds), max_size=24))
    back = [{"arc": 0, "both": cap, "uneven": other}[kind] for _, _, cap, other, kind in edges]
    tail, head, cap = ([edge[i] for edge in edges] for i in range(3))
    return mwuflow.Network.from_arrays(tail, head, cap, back, node_count=n)


def exact_sum(amounts):
    return math.inf if math.inf in amounts else sum(map(Fraction, amounts))


def brute_force(network, sources=(0,), sinks=(1,)):
    """The smallest of all cuts."""
    arrays = network.tail, network.head, network.capacity, network.reverse_capacity
    edges = list(zip(*(array.tolist() for array in arrays), strict=True))
    choices = [
        [True] if node in sources else [False] if node in sinks else [False, True]
        for node in range(network.node_count)
    ]
    return min(
        exact_sum([cap if side[u] else back for u, v, cap, back in edges if side[u] != side[v]])
        for side in product(*choices)
    )


def assert_encloses(result, truth):
    mwuflow.verify(result)
    rounding = 0 if result.network.integral else Fraction(1, 10**9) * truth
    assert Fraction(result.value) - rounding <= truth <= Fraction(result.upper_bound) + rounding
    assert result.converged
    assert result.gap <= max(result.eps, 0 if result.network.integral else 1e-9)
