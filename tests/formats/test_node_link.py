import json

import networkx as nx
import pytest

SAMPLE = """{"directed": false, "multigraph": false, "nodes": [{"id": 1}, {"id": "[b"}],
"edges": [
{"source": 1, "target": "[b", "capacity": 5}
]}"""


@pytest.mark.usefixtures("both_ways")
@pytest.mark.parametrize("key", ["links", "edges"])
@pytest.mark.parametrize("kind", [nx.MultiGraph, nx.MultiDiGraph])
def test_what_networkx_writes(load, key, kind):
    graph = kind(name="grid")
    graph.add_weighted_edges_from([((0, 1), "t", c) for c in (2**70 + 1, float("inf"))], "capacity")
    network = load(json.dumps(nx.node_link_data(graph, edges=key)), "a.json")
    assert network.edge_ends(1) == ("(0, 1)", "t")
    assert network.capacity.tolist() == [2**70 + 1, float("inf")]
    assert (network.directed, network.graph_attributes) == (graph.is_directed(), {"name": "grid"})


def test_nodes_without_ids_go_by_place(load):
    content = '{"nodes": [{}, {}], "links": [{"source": 1, "target": 0}]}'
    assert load(content, "a.json", directed=True).edge_ends(0) == ("1", "0")


@pytest.mark.parametrize(
    ("content", "line", "cause"),
    [
        (SAMPLE[:-5], 3, "cut short"),
        ("[" * 100_000, None, "100 levels"),
        (SAMPLE.replace("5", "[" * 200 + "]" * 200), None, "100 levels"),
        (SAMPLE.replace("5}", '5,\n"capacity": 6}'), 4, '"capacity" twice'),
        ('{"nodes": [{"name": 1}, {"name": 0}], "links": []}', 1, "another node's place"),
        ("[]", None, "not a node-link graph"),
        (SAMPLE.replace("5", "1e999"), 3, "not a usable number"),
        (SAMPLE.replace("5", "9" * 5000), 3, "4,300 digits"),
        (SAMPLE.replace('"source": 1', '"source": "1"'), 3, "no node's id"),
        (SAMPLE.replace('"[b"', '"1"'), 1, "a second node has the id"),
        (SAMPLE.replace("5}", '5},\n{"source": "[b", "target": 1}'), 4, "repeats an edge"),
        (SAMPLE.replace('"directed": false,', ""), None, "--directed"),
    ],
)
def test_refusals(refusal, content, line, cause):
    error = refusal(content, "a.json")
    assert error.line == line and cause in error.cause
