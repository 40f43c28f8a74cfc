import math
import random
from decimal import Decimal
from fractions import Fraction

import networkx as nx
import numpy as np
import pytest

import mwuflow
from mwuflow.compat import networkx_flow_func

KINDS = {
    "int": int,
    "float": lambda k: k / 4,
    "huge": lambda k: k * (10**30 + 1),
    "fraction": lambda k: Fraction(k, 21),
    "decimal": lambda k: Decimal(k) / 10,
    "numpy": np.int64,
}
ROUTES = [{"flow_func": mwuflow.flow_func}, {"backend": "mwuflow"}]


@pytest.fixture(autouse=True, params=[0, networkx_flow_func.TINY])
def tiny(request, monkeypatch):
    monkeypatch.setattr(networkx_flow_func, "TINY", request.param)


def graphs(kind):
    for seed in range(40):
        rng = random.Random(seed)
        graph = nx.gnp_random_graph(8, rng.random(), seed, directed=seed % 2)
        graph.add_edge(3, 3)
        for u, v, attributes in graph.edges(data=True):
            if 0 in (u, v) or rng.random() < 0.9:
                attributes["capacity"] = kind(rng.randint(-1, 6))
        yield graph


@pytest.mark.parametrize("route", ROUTES, ids=["flow_func", "backend"])
@pytest.mark.parametrize("kind", KINDS)
def test_value_and_partition_are_those_of_networkx(kind, route):
    for graph in graphs(KINDS[kind]):
        expected = nx.minimum_cut(graph, 0, 7, flow_func=nx.flow.edmonds_karp)
        assert nx.minimum_cut(graph, 0, 7, **route) == expected


@pytest.mark.parametrize("kind", KINDS)
def test_the_residual_network_is_that_of_networkx(kind):
    for graph in graphs(KINDS[kind]):
        ours = mwuflow.flow_func(graph, 0, 7)
        theirs = nx.flow.build_residual_network(graph, "capacity")
        assert ours.graph["inf"] == theirs.graph["inf"]
        assert set(ours.edges(data="capacity")) == set(theirs.edges(data="capacity"))
        assert all(flow == -ours[v][u]["flow"] for u, v, flow in ours.edges(data="flow"))


@pytest.mark.parametrize("cutoff", [0, 2, 2.5, Fraction(7, 3), math.inf])
def test_a_cutoff_is_met_exactly_on_a_reused_residual_network(cutoff):
    for graph in graphs(int):
        residual = mwuflow.flow_func(graph, 0, 5)
        assert mwuflow.flow_func(graph, 0, 7, residual=residual, cutoff=cutoff) is residual
        value = min(cutoff, nx.maximum_flow_value(graph, 0, 7))
        assert residual.graph["flow_value"] == value
        net = [residual.out_degree(u, "flow") for u in graph]
        assert net == [value, 0, 0, 0, 0, 0, 0, -value]


@pytest.mark.parametrize("route", ROUTES, ids=["flow_func", "backend"])
def test_a_float_cut_has_the_capacity_that_it_claims(route):
    for graph in graphs(lambda k: abs(k) / 10 + 1e-3 / 7):
        value, (near, far) = nx.minimum_cut(graph, 0, 7, **route)
        assert 0 in near and 7 in far
        cut = nx.edge_boundary(graph, near, far, data="capacity")
        assert value == pytest.approx(sum(capacity for *_, capacity in cut))


def test_text_is_no_capacity():
    with pytest.raises(TypeError, match="must be a number"):
        mwuflow.flow_func(nx.Graph([(0, 1, {"capacity": "3"})]), 0, 1)
