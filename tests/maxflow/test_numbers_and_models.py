"""Both modes against brute force, on every kind of number and model."""

import math
from dataclasses import replace
from fractions import Fraction

import networkx as nx
import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import mwuflow
from mwuflow.peers.solvers import NETWORKX
from tests.graphs import (
    FRACTIONS,
    KINDS,
    assert_encloses,
    check,
    networks,
    rescaled,
)

BOTH_MODES = pytest.mark.parametrize("eps", [0, 0.01])


@BOTH_MODES
@pytest.mark.parametrize("kind", KINDS)
@settings(max_examples=80)
@given(data=st.data())
def test_feedback_and_exact(eps, kind, data):
    network = data.draw(networks(KINDS[kind], node_limits=data.draw(st.booleans())))
    others = range(2, network.node_count)
    roles = {node: data.draw(st.sampled_from("----st")) for node in others} | {0: "s", 1: "t"}
    check(
        network, *([node for node in roles if roles[node] == role] for role in "st"), {"eps": eps}
    )


@pytest.mark.parametrize("kind", KINDS)
@settings(max_examples=25)
@given(data=st.data())
def test_classic(kind, data):
    network = data.draw(networks(KINDS[kind], undirected=True))
    sources = [0, 2] if network.node_count > 4 else [0]
    check(network, sources, [1], {"eps": 0.05, "method": mwuflow.Classic()})


@given(networks(node_limits=True) | networks(FRACTIONS))
def test_exact_agrees_with_networkx(network):
    expected = pytest.approx(NETWORKX(network, [0], [1]), rel=1e-9, abs=0)
    assert mwuflow.max_flow(network, 0, 1, eps=0).value == expected


@BOTH_MODES
@settings(max_examples=50)
@given(networks(FRACTIONS), st.sampled_from([2.0**-900, 2.0**-60, 2.0**900]))
def test_scaling_the_capacities_scales_the_answer(eps, network, factor):
    plain = mwuflow.max_flow(network, 0, 1, eps=eps)
    scaled = mwuflow.max_flow(rescaled(network, factor), 0, 1, eps=eps)
    assert scaled.value / factor == pytest.approx(plain.value, rel=1e-6, abs=0)


@BOTH_MODES
def test_unbounded_shows_the_path(eps):
    graph = nx.Graph([("a", "s"), ("t", "a"), ("s", "t", {"capacity": 1})])
    with pytest.raises(mwuflow.InputError, match=r"unbounded.*'s' -> 'a' -> 't'"):
        mwuflow.max_flow(graph, "s", "t", eps=eps, default_capacity=math.inf)


@BOTH_MODES
def test_a_flow_past_the_range_of_floats_is_refused(eps):
    network = mwuflow.Network.from_arrays([0, 0, 2], [2, 2, 1], [1.5e308, 1.5e308, math.inf])
    with pytest.raises(mwuflow.InputError, match="too large"):
        mwuflow.max_flow(network, 0, 1, eps=eps)


@BOTH_MODES
def test_huge_floats_around_a_small_cut(eps):
    capacity = [1.5e308, 1.5e308, 1e-300, 1.5e308, 1.5e308]
    network = mwuflow.Network.from_arrays([0, 0, 2, 3, 3], [2, 2, 3, 1, 1], capacity)
    assert_encloses(mwuflow.max_flow(network, 0, 1, eps=eps), Fraction(1e-300))


def test_a_tuple_that_names_a_node_is_not_a_collection():
    grid = nx.grid_2d_graph(3, 3)
    assert mwuflow.max_flow(grid, (0, 0), (2, 2), eps=0).value == 2
    assert mwuflow.max_flow(grid, ((0, 0), (0, 1)), {(2, 0), (2, 1), (2, 2)}, eps=0).value == 3
    with pytest.raises(mwuflow.InputError, match=r"no node \(0, 7\)"):
        mwuflow.max_flow(grid, (0, 7), (2, 2))


def test_terminals_as_tuples_arrays_and_masks():
    network = mwuflow.Network.from_arrays([0, 1], [2, 3], [5, 7])
    for sources in [(0, 1), range(2), np.array([1, 0, 1]), np.array([True, True, False, False])]:
        assert mwuflow.max_flow(network, sources, [2, 3], eps=0).value == 12
    with pytest.raises(mwuflow.InputError, match="at least one source"):
        mwuflow.max_flow(network, [], 2)


def test_cut_nodes_are_reported_as_nodes():
    graph = nx.path_graph("satb")
    graph.nodes["a"]["limit"] = 3
    result = mwuflow.max_flow(graph, "s", "t", eps=0, default_capacity=9, node_capacity="limit")
    assert (result.value, result.cut_nodes, result.cut_edges) == (3, ["a"], [])


def test_a_small_chain_beside_a_huge_edge_gets_its_own_flow_and_cut():
    network = mwuflow.Network.from_arrays([0, 0, 2, 3], [1, 2, 3, 1], [1e300, 1, 1e-300, 1])
    result = mwuflow.max_flow(network, 0, 1, eps=0)
    assert result.flow.tolist() == [1e300, 1e-300, 1e-300, 1e-300]
    assert result.cut_edges == [(0, 1), (2, 3)]


def test_a_fractional_node_capacity_makes_the_edges_floats_too():
    limits = [math.inf, math.inf, 0.5]
    network = mwuflow.Network.from_arrays([0], [1], [2**53 + 3], node_capacity=limits)
    assert_encloses(mwuflow.max_flow(network, 0, 1, eps=0), 2**53 + 3)


def test_overriding_the_direction():
    matrix = nx.to_scipy_sparse_array(nx.path_graph(3))
    assert mwuflow.max_flow(matrix, 0, 2, eps=0, directed=False).value == 1
    assert mwuflow.max_flow(nx.path_graph(3, nx.DiGraph), 2, 0, eps=0, directed=False).value == 1
    with pytest.raises(mwuflow.InputError, match="DiGraph"):
        mwuflow.max_flow(nx.path_graph(3), 0, 2, directed=True)


def test_flow_does_not_pass_through_a_zone():
    network = mwuflow.Network.from_arrays([0, 2, 0, 3], [2, 1, 3, 1], [5, 5, 2, 2])
    network = replace(network, zones=np.array([True, True, True, False]))
    result = mwuflow.max_flow(network, 0, 1, eps=0)
    assert result.value == 2
    assert mwuflow.max_flow(result.network, 0, 2, eps=0).value == 5
    through = replace(result, network=network, flow=np.array([5, 5, 2, 2]), value=7, upper_bound=7)
    with pytest.raises(mwuflow.CertificateError, match="outside its capacity"):
        mwuflow.verify(through)


@BOTH_MODES
def test_opposite_arcs_each_keep_their_own_flow(eps):
    tail, head = np.random.default_rng(0).integers(0, 20, (2, 600))
    network = mwuflow.Network.from_arrays(tail, head, np.arange(600) % 17)
    result = mwuflow.max_flow(network, 0, 1, eps=eps)
    assert_encloses(result, NETWORKX(network, [0], [1]))
    assert result.flow.min() >= 0
