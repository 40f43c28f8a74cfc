import networkx
import pytest

import mwuflow


@pytest.mark.parametrize("kind", [networkx.Graph, networkx.DiGraph])
def test_a_unique_flow_equals_that_of_networkx(kind):
    graph = kind()
    graph.add_nodes_from(["t", "alone", (0, 1)])
    edges = [("s", (0, 1), 3), ((0, 1), "t", 2), ("t", "spur", 0), ("s", "t", 4)]
    graph.add_weighted_edges_from(edges, "capacity")
    ours = mwuflow.max_flow(graph, "s", "t", eps=0).flow_dict()
    assert ours == networkx.maximum_flow(graph, "s", "t")[1]


def test_parallel_edges_add_up_and_loops_carry_nothing():
    network = mwuflow.Network.from_arrays(
        [0, 0, 1, 1], [1, 1, 0, 1], [2**70, 1, 9, 9], [0, 0, 2, 0]
    )
    flow = mwuflow.max_flow(network, 0, 1, eps=0).flow_dict()
    assert flow == {0: {1: 2**70 + 3}, 1: {0: 0, 1: 0}}
