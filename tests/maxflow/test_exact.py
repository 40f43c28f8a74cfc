"""The algorithms on the residual graph, and the recovery of a flow."""

import networkx as nx
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from benchmarks.families import FAMILIES, Problem, as_network
from mwuflow.maxflow import cycles
from mwuflow.maxflow.bounds import cut_at
from mwuflow.maxflow.exact.pseudoflow import Pseudoflow
from mwuflow.maxflow.exact.residual import Residual
from mwuflow.maxflow.exact.search_trees import SearchTrees
from mwuflow.maxflow.recovery import guaranteed
from mwuflow.peers.solvers import SCIPY
from tests.graphs import problem_of


def by_pseudoflow(residual, way):
    assert Pseudoflow(residual, way).run(1e9)
    return Pseudoflow(residual).cut_off


ALGORITHMS = {
    "pseudoflow": lambda residual: by_pseudoflow(residual, 1),
    "mirrored": lambda residual: by_pseudoflow(residual, -1),
    "trees": lambda residual: SearchTrees(residual).run(1e9),
    "blocks": lambda residual: SearchTrees(residual).run(1e9, in_blocks=True),
}


@pytest.mark.parametrize("family", FAMILIES)
@pytest.mark.parametrize("stretch", [50, 10**6])
def test_all_find_the_maximum_and_the_same_cut(family, stretch, tune):
    tune(stretch=stretch, block_edges=500)
    made = FAMILIES[family](2000, 3)
    problem, sides = problem_of(made), set()
    maximum = SCIPY(as_network(made), [made.source], [made.sink])
    for algorithm in ALGORITHMS.values():
        residual = Residual(problem)
        side = np.append(algorithm(residual), [True, False])[residual.place]
        assert cut_at(problem, side).capacity == maximum
        assert guaranteed(problem, residual.flow(), 0).value == maximum
        sides.add(side.tobytes())
    assert len(sides) == 1


def test_budgets_are_kept():
    residual = Residual(problem_of(FAMILIES["grid2d"](5000, 3)))
    assert SearchTrees(residual).run(1) is None
    assert not Pseudoflow(residual).run(1)


def test_pseudoflow_stays_within_its_nodes():
    residual = Residual(problem_of(FAMILIES["denoise2d"](3000, 3)))
    within, before = np.arange(residual.node_count) < 500, residual.excess.copy()
    assert Pseudoflow(residual, within=within).run(1e9)
    changed = residual.excess != before
    assert changed.any() and not changed[~within].any()


def graph_of(tail, head, nodes):
    return problem_of(Problem(nodes + 2, tail, head, 0 * tail, 0 * tail, nodes, nodes + 1))


@given(st.integers(2, 60), st.integers(0, 999), st.sampled_from([np.int64, float, object]))
def test_cancelling_cycles_keeps_each_nodes_balance(nodes, seed, kind):
    rng = np.random.default_rng(seed)
    tail, head = rng.integers(0, nodes, (2, 4 * nodes))
    flow = np.where(tail == head, 0, rng.integers(-9, 10, len(tail))).astype(kind)
    left = cycles.without_cycles(*graph_of(tail, head, nodes).graph, flow)
    change = (flow - left).astype(float)
    assert np.array_equal(np.bincount(tail, change, nodes), np.bincount(head, change, nodes))
    assert (left * flow >= 0).all() and (abs(left) <= abs(flow)).all()
    arcs = [(u, v) if x > 0 else (v, u) for u, v, x in zip(tail, head, left, strict=True) if x]
    assert nx.is_directed_acyclic_graph(nx.DiGraph(arcs))


def test_many_long_cycles_are_cancelled():
    """Walking round each of them would take 10¹¹ steps, far past this test's timeout."""
    node = np.arange(n := 600_000)
    problem = graph_of(np.r_[node[:-1], node[1:]], np.r_[node[1:], 0 * node[1:]], n)
    left = cycles.without_cycles(*problem.graph, np.r_[np.full(n - 1, 10**9), np.ones(n - 1, int)])
    assert np.array_equal(left, np.r_[10**9 - node[:0:-1], 0 * node[1:]])
