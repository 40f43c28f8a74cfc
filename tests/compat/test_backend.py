import subprocess
import sys

import networkx as nx
import pytest

import mwuflow


@pytest.fixture
def grid():
    graph = nx.convert_node_labels_to_integers(nx.grid_2d_graph(6, 6))
    for u, v, attributes in graph.edges(data=True):
        attributes["capacity"] = 1 + (u * v) % 7
    return graph


@pytest.mark.filterwarnings("error")
def test_a_capacity_changed_in_place_is_seen():
    graph = nx.DiGraph([(0, 1, {"capacity": 1})])
    assert nx.maximum_flow(graph, 0, 1, backend="mwuflow") == (1, {0: {1: 1}, 1: {}})
    graph[0][1]["capacity"] = 5
    assert nx.maximum_flow_value(graph, 0, 1, backend="mwuflow") == 5


def test_with_eps_the_flow_and_the_cut_enclose_the_maximum(grid):
    lower = nx.maximum_flow_value(grid, 7, 28, backend="mwuflow", eps=0.1)
    upper, sides = nx.minimum_cut(grid, 7, 28, backend="mwuflow", eps=0.1)
    assert 0.9 * upper <= lower <= nx.maximum_flow_value(grid, 7, 28) <= upper
    assert upper == nx.cut_size(grid, *sides, weight="capacity")


def test_a_gomory_hu_tree_is_that_of_networkx(grid):
    assert nx.utils.graphs_equal(
        nx.gomory_hu_tree(grid, backend="mwuflow"), nx.gomory_hu_tree(grid)
    )


def test_an_unknown_flow_func_is_declined(grid):
    with pytest.raises(NotImplementedError):
        nx.maximum_flow(grid, 0, 1, flow_func=lambda *args: None, backend="mwuflow")


def test_importing_networkx_loads_nothing_heavy():
    code = "import networkx, sys; print(*sys.modules)"
    loaded = set(subprocess.check_output([sys.executable, "-c", code], text=True).split())
    assert "mwuflow.compat.networkx_info" in loaded
    assert not loaded & {"numpy", "numba", "mwuflow.compat.networkx_backend"}


@pytest.mark.parametrize("route", [{"backend": "mwuflow"}, {"flow_func": mwuflow.flow_func}])
@pytest.mark.parametrize("capacity", ["capacity", lambda u, v, data: data["capacity"]])
def test_none_hides_an_edge(route, capacity):
    graph = nx.DiGraph()
    graph.add_weighted_edges_from([(0, 1, 3), (1, 2, 2), (0, 2, None)], "capacity")
    flow = {0: {1: 2, 2: 0}, 1: {2: 2}, 2: {}}
    assert nx.maximum_flow(graph, 0, 2, capacity, **route) == (2, flow)
    assert nx.minimum_cut(graph, 0, 2, capacity, **route) == (2, ({0, 1}, {2}))
