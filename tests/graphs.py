"""Random small networks, and their maximum flow by brute force in exact arithmetic."""

import math
from fractions import Fraction
from itertools import product

import networkx as nx
import numpy as np
import pytest
from hypothesis import strategies as st

import mwuflow
from benchmarks.families import as_network
from mwuflow.network.problem import Reduction

SMALL_INTEGERS = st.integers(0, 20)
FRACTIONS = st.one_of(st.just(0.0), st.floats(1e-3, 1e3))
HUGE_INTEGERS = st.builds(
    lambda bits, offset: max(0, 2**bits + offset),
    st.sampled_from([0, 31, 32, 53, 62, 63, 64, 130, 1100]),
    st.integers(-2, 2),
)
SPREAD_FLOATS = st.builds(
    lambda digits, decade: digits * 10.0**decade,
    st.floats(1, 9),
    st.sampled_from([-300, -150, -17, -9, 0, 9, 17, 150, 300]),
)
KINDS = {
    "small": SMALL_INTEGERS,
    "float": FRACTIONS,
    "huge": HUGE_INTEGERS,
    "spread": SPREAD_FLOATS,
}
KINDS |= {f"{name} or inf": kind | kind | st.just(math.inf) for name, kind in KINDS.items()}


ALONE = {"presolve": False, "crossover": False}
# Tuning under which tiny graphs are split into parts and blocks, and stretches are short.
AS_IF_LARGE = {
    "small_edges": 0,
    "pair_from": 0,
    "part_edges": 2,
    "block_edges": 3,
    "split_edges": 3,
    "stretch": 3,
    "least_steps": 0,
    "crossover_steps": 0,
    "relabel_passes": 0.3,
    "roomy_leap": 2,
}
BUDGETS = (
    "tree_passes",
    "one_way_tree_passes",
    "pseudoflow_passes",
    "one_way_passes",
    "crossover_passes",
)


@st.composite
def networks(draw, capacities=SMALL_INTEGERS, undirected=False, node_limits=False):
    """Up to 8 nodes with parallel, opposite and zero edges and loops. The terminals are 0 and 1."""
    n = draw(st.integers(2, 6 if node_limits else 8))
    node = st.integers(0, n - 1)
    kinds = st.just("both") if undirected else st.sampled_from(["arc", "both", "uneven"])
    edges = draw(st.lists(st.tuples(node, node, capacities, capacities, kinds), max_size=24))
    back = [{"arc": 0, "both": cap, "uneven": other}[kind] for _, _, cap, other, kind in edges]
    limit = capacities | st.just(math.inf)
    limits = draw(st.lists(limit, min_size=n, max_size=n)) if node_limits else None
    tail, head, cap = ([edge[i] for edge in edges] for i in range(3))
    return mwuflow.Network.from_arrays(tail, head, cap, back, node_count=n, node_capacity=limits)


def rescaled(network, factor):
    amounts = (
        [c * factor for c in a.tolist()] for a in (network.capacity, network.reverse_capacity)
    )
    return mwuflow.Network.from_arrays(
        network.tail, network.head, *amounts, node_count=network.node_count
    )


def is_acyclic(result):
    ends = zip(result.network.tail.tolist(), result.network.head.tolist(), result.flow, strict=True)
    return nx.is_directed_acyclic_graph(
        nx.DiGraph([(u, v) if amount > 0 else (v, u) for u, v, amount in ends if amount])
    )


def exact_sum(amounts):
    return math.inf if math.inf in amounts else sum(map(Fraction, amounts))


def problem_of(made):
    """A generated problem, as the stages take it."""
    return Reduction(as_network(made), np.array([made.source]), np.array([made.sink])).problem


def solve(made, **options):
    result = mwuflow.max_flow(as_network(made), made.source, made.sink, **options)
    mwuflow.verify(result)
    return result


def brute_force(network, sources=(0,), sinks=(1,)):
    """The smallest of all cuts."""
    return min(capacity for capacity, _ in all_cuts(network, sources, sinks))


def all_cuts(network, sources, sinks):
    arrays = network.tail, network.head, network.capacity, network.reverse_capacity
    edges = list(zip(*(array.tolist() for array in arrays), strict=True))
    limits = network.node_capacity
    limits = [math.inf] * network.node_count if limits is None else limits.tolist()
    # s and t are the two sides, and x is a node that is itself cut.
    choices = [
        "s" * (node not in sinks) + "t" * (node not in sources) + "x" * (limit < math.inf)
        for node, limit in enumerate(limits)
    ]
    for side in product(*choices):
        crossing = (
            [cap for u, v, cap, _ in edges if side[u] + side[v] == "st"]
            + [back for u, v, _, back in edges if side[u] + side[v] == "ts"]
            + [limit for place, limit in zip(side, limits, strict=True) if place == "x"]
        )
        yield exact_sum(crossing), side


def assert_encloses(result, truth, may_stall=False):
    mwuflow.verify(result)
    rounding = 0 if result.network.integral else Fraction(1, 10**9) * truth
    assert Fraction(result.value) - rounding <= truth <= Fraction(result.upper_bound) + rounding
    if may_stall and result.stopped == "stalled":
        return
    assert result.converged
    assert result.gap <= max(result.eps, 0 if result.network.integral else 1e-9)


def assert_conserves_at_each_node(result, terminals, dust=0):
    """Relative to the node's own flow, however small that is beside the value."""
    network, flow = result.network, result.flow
    for node in set(range(network.node_count)) - terminals:
        amounts = [*flow[network.head == node], *-flow[network.tail == node]]
        assert abs(math.fsum(amounts)) <= 1e-9 * max(map(abs, amounts), default=0) + dust


def check(network, sources, sinks, *runs):
    """Hold each run, given by its options, against brute force. Returns the results."""
    cuts = list(all_cuts(network, sources, sinks))
    truth = min(capacity for capacity, _ in cuts)
    largest = max(
        (side for capacity, side in cuts if capacity == truth), key=lambda s: s.count("s")
    )
    if truth == math.inf:
        for options in runs:
            with pytest.raises(mwuflow.InputError, match="unbounded"):
                mwuflow.max_flow(network, sources, sinks, **options)
        return []
    results = [mwuflow.max_flow(network, sources, sinks, **options) for options in runs]
    for result, options in zip(results, runs, strict=True):
        assert_encloses(result, truth, may_stall=not options.get("crossover", True))
        assert is_acyclic(result)
        flow = result.flow.tolist()
        if result.eps == 0:
            assert result.exact
            assert all(abs(flow[edge.edge]) == edge.capacity for edge in result.cut)
        if result.eps == 0 and not network.integral:
            assert_conserves_at_each_node(result, {*sources, *sinks})
        if network.integral and (
            result.eps == 0 or (result.exact and result.solved_by != "boosting")
        ):
            assert result.value == truth and {type(x) for x in [result.value, *flow]} == {int}
        if network.integral and result.eps == 0 and network.node_capacity is None:
            assert result.source_side.tolist() == [place == "s" for place in largest]
    return results
