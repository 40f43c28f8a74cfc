"""Failures of nodes, of pairs and under a traffic matrix, against solving each case afresh."""

import pickle
from itertools import combinations

import networkx as nx
import pytest

import mwuflow
from tests.planning.test_batch import random_graph


def cases(network, nodes, together, spared=()):
    parts = set(range(network.node_count)) - set(spared) if nodes else range(network.edge_count)
    for case in combinations(sorted(parts), together):
        yield case, network.without(nodes=list(case)) if nodes else network.without(list(case))


def failed(row):
    return tuple(x for name, x in row._asdict().items() if name.endswith(("edge", "node")))


@pytest.mark.parametrize("together", [1, 2])
@pytest.mark.parametrize("nodes", [False, True])
@pytest.mark.parametrize("seed", range(12))
def test_one_flow(seed, nodes, together):
    graph = random_graph(seed, directed=seed % 2, scale=(1, 0.1, 10**30)[seed % 3])
    nx.set_node_attributes(graph, {3: graph.size("capacity") // 9}, "most")
    ends = 0, [7, 8]
    question = {"nodes": nodes, "together": together, "node_capacity": "most" if seed > 7 else None}
    found = mwuflow.failures(graph, *ends, top=6, **question)
    whole = found.intact.value
    losses = {
        case: whole - mwuflow.max_flow(rest, *ends, eps=0).value
        for case, rest in cases(found.network, nodes, together, spared=[0])
    }
    worst = sorted((lost for lost in losses.values() if lost > 1e-9), reverse=True)
    assert [row.lost for row in found.ranking] == pytest.approx(
        worst[: 6 if together == 2 else None]
    )
    assert all(row.lost == pytest.approx(losses[failed(row)]) for row in found.ranking)
    assert pickle.loads(pickle.dumps(found.ranking)) == found.ranking


def test_a_detour_may_run_against_an_edge_at_a_node_with_a_capacity():
    twins = mwuflow.Network.from_arrays([1, 1], [0, 0], 5, 5, node_capacity=[float("inf"), 3])
    assert [row.lost for row in mwuflow.failures(twins, 0, 1, together=2).ranking] == [3]


def test_most_pairs_are_skipped():
    graph = nx.grid_2d_graph(12, 12)
    found = mwuflow.failures(graph, (2, 2), (9, 9), together=2)
    assert found.ranking[0].lost == 2 and found.solves < graph.size() ** 2 / 100


@pytest.mark.parametrize(("nodes", "together"), [(False, 1), (True, 1), (True, 2)])
@pytest.mark.parametrize("seed", range(6))
def test_a_traffic_matrix(seed, nodes, together):
    demands = [(0, 8, 1), (1, 7, 2), (6, 2, 1), (3, 0, 4)]
    question = {"demands": demands, "nodes": nodes, "together": together, "top": 999}
    found = mwuflow.failures(random_graph(seed, directed=seed % 2), **question)

    def left(result):
        lost = sum(amount for *ends, amount in demands if tuple(ends) in result.unreachable)
        return (result.rest or result).value, lost / 8

    before, rows = left(found.intact), {failed(row): row for row in found.ranking}
    for case, rest in cases(found.network, nodes, together):
        row = rows.get(case)
        expected = left(mwuflow.concurrent_flow(rest, demands))
        assert expected == pytest.approx((row.multiple, row.cut_off) if row else before)
        assert not row or expected != pytest.approx(before)
