import multiprocessing
import random
from concurrent.futures import ProcessPoolExecutor
from dataclasses import replace

import networkx as nx
import numpy as np
import pytest

import mwuflow


def random_graph(seed, directed=False, scale=1):
    graph, draw = nx.gnm_random_graph(9, 18, seed, directed), random.Random(seed)
    nx.set_edge_attributes(graph, {e: draw.randint(0, 5) * scale for e in graph.edges}, "capacity")
    return graph


@pytest.mark.parametrize("scale", [1, 0.1, 10**30])
@pytest.mark.parametrize("seed", range(4))
def test_all_pairs_of_an_undirected_graph_come_from_a_tree(seed, scale):
    graph = random_graph(seed, scale=scale)
    for nodes, pairs, solves in [(None, 36, 8), ([7, 2, 5, 0, 8], 10, 4)]:
        flows = mwuflow.max_flows(graph, nodes=nodes)
        assert (len(flows), flows.solves) == (pairs, solves)
        for source, sink, value, _ in flows:
            expected = nx.maximum_flow_value(graph, source, sink)
            assert value == (pytest.approx(expected) if scale < 1 else expected)


def test_no_tree_where_it_would_be_wrong():
    graph = random_graph(1)
    nx.set_node_attributes(graph, 4, "limit")
    plain = mwuflow.max_flow(graph, 0, 1).network
    for network, eps, solves in [
        (plain.using(node_capacity="limit"), 0, 36),
        (replace(plain, zones=np.arange(9) < 4), 0, 36),
        (plain.using(directed=True), 0, 72),
        (plain.using(directed=True), 0.2, 72),
    ]:
        flows = mwuflow.max_flows(network, eps=eps)
        assert flows.solves == solves
        for source, sink, value, bound in flows:
            assert value <= mwuflow.max_flow(network, source, sink, eps=0).value <= bound


@pytest.mark.parametrize("directed", [False, True])
@pytest.mark.parametrize("seed", range(5))
def test_failures_match_removing_each_edge(seed, directed):
    graph = random_graph(seed, directed)
    whole = nx.maximum_flow_value(graph, 0, 8)
    losses = [
        whole - nx.maximum_flow_value(nx.restricted_view(graph, [], [edge]), 0, 8)
        for edge in graph.edges
    ]
    found = mwuflow.failures(graph, 0, 8)
    expected = sorted((-lost, edge) for edge, lost in enumerate(losses) if lost)
    assert [(-row.lost, row.edge) for row in found.ranking] == expected
    assert all(row.remaining == whole - row.lost for row in found.ranking)
    assert found.solves == np.count_nonzero(found.intact.flow) - len(found.intact.cut)
    for row in mwuflow.failures(graph, 0, 8, eps=0.2).ranking:
        assert row.lost <= losses[row.edge] <= row.lost_at_most


def test_a_network_from_a_file_reaches_other_processes(tmp_path):
    (tmp_path / "g.csv").write_text("from,to,capacity\na,b,3\nb,c,2\na,c,1\n")
    network, seen = mwuflow.read(tmp_path / "g.csv", directed=True), []
    with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as pool:
        pairs = [("a", "c"), ("c", "a"), ("a", "c")]
        flows = mwuflow.max_flows(network, pairs, executor=pool, callback=lambda *n: seen.append(n))
    assert [flow.value for flow in flows] == [3, 0, 3]
    assert seen == [(0, 2), (1, 2), (2, 2)]


def test_an_unbounded_pair_is_refused_by_name():
    with pytest.raises(mwuflow.InputError, match="'a' -> 'b'"):
        mwuflow.max_flows(nx.DiGraph([("a", "b", {"capacity": float("inf")})]))


@pytest.mark.parametrize(
    ("options", "complaint"),
    [
        ({"pairs": [(1, 1)]}, "both a source and a sink"),
        ({"pairs": (1, 2)}, "each pair must be"),
        ({"pairs": [], "nodes": []}, "not both"),
        ({"nodes": [1, 1]}, "at least two"),
        ({"workers": 0}, "1 or more"),
        ({"executor": 3}, "must be an Executor"),
        ({"eps": 2}, "eps must be"),
    ],
)
def test_bad_arguments(options, complaint):
    with pytest.raises(mwuflow.InputError, match=complaint):
        mwuflow.max_flows(random_graph(0), **options)


def test_an_unbounded_pair_that_nobody_asked_about_does_no_harm():
    graph = nx.cycle_graph(4)
    nx.set_edge_attributes(graph, 1, "capacity")
    graph[0][1]["capacity"] = float("inf")
    flows = mwuflow.max_flows(graph, [(0, 2), (0, 3), (1, 2), (1, 3)])
    assert [flow.value for flow in flows] == [2, 2, 2, 2]


@pytest.mark.parametrize("seed", range(5))
def test_failures_with_node_capacities_and_several_sinks(seed):
    graph = random_graph(seed)
    nx.set_node_attributes(graph, {node: 3 + node for node in range(1, 7)}, "limit")
    found = mwuflow.failures(graph, 0, [7, 8], node_capacity="limit")
    lost = {row.edge: row.lost for row in found.ranking}
    for number, edge in enumerate(graph.edges):
        rest = nx.restricted_view(graph, [], [edge]).copy()
        left = mwuflow.max_flow(rest, 0, [7, 8], eps=0, node_capacity="limit").value
        assert lost.get(number, 0) == found.intact.value - left


def test_rounding_is_no_loss():
    edges = [0, 0, 3, 2, 2, 4], [2, 3, 2, 1, 4, 1], [0.1, 0.2, 0.2, 0.3, 0.3, 0.3]
    ranking = mwuflow.failures(mwuflow.Network.from_arrays(*edges), 0, 1, directed=False).ranking
    assert sorted(row.edge for row in ranking) == [0, 1, 2]


def test_a_huge_edge_hides_no_small_loss():
    network = mwuflow.Network.from_arrays([0, 0, 2, 3], [1, 2, 3, 1], [1e18, 5.5, 1.0, 5.5])
    lost = {row.edge: row.lost for row in mwuflow.failures(network, 0, 1).ranking}
    assert lost == {0: 1e18, 1: 1, 2: 1, 3: 1}


def test_rows_are_saved_as_csv(tmp_path):
    network = mwuflow.Network.from_arrays([0], [1], 7)
    mwuflow.save(mwuflow.failures(network, 0, 1), tmp_path / "a.csv")
    mwuflow.save(mwuflow.max_flows(network, [(0, 1)]), tmp_path / "b.csv")
    rows = [(tmp_path / name).read_text().split()[1] for name in ("a.csv", "b.csv")]
    assert rows == ['0,"0","1",7,7,0,"0","1",7', '"0","1",7,7,"0","1",7']
