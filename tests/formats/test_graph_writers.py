import math
from pathlib import Path

import networkx as nx
import pytest

import mwuflow
from mwuflow.network.columns import cells

HARBOUR = Path(__file__).parent / "fixtures" / "harbour.graphml"


@pytest.fixture(params=["gml", "graphml"])
def reopened(request, tmp_path):
    """Solve and save, and give the file as we read it and as networkx does."""

    def reopened(graph, source, sink):
        path = tmp_path / f"answer.{request.param}"
        mwuflow.save(mwuflow.max_flow(graph, source, sink, eps=0), path)
        theirs = nx.read_gml(path) if request.param == "gml" else nx.read_graphml(path)
        return mwuflow.read(path), theirs

    return reopened


def test_two_way_edges_among_arcs_become_two_arcs(reopened):
    network = mwuflow.read(HARBOUR)
    ours, theirs = reopened(network, "Zürich & Co", "Quay")
    assert list(ours.nodes.names) == list(network.nodes.names)
    assert ours.directed is True
    assert ours.capacity.tolist() == [2.5, 9, 7, 1e-5, 2.5, 1e-5]
    assert cells(ours.edge_attributes["flow"]) == pytest.approx([0, 2.5, 2.5, 0, 2.5, 1e-5])
    assert cells(ours.edge_attributes["in_cut"]) == [0, 0, 0, 0, 1, 1]
    assert cells(ours.node_attributes["x"])[4] == 25
    assert ours.node_attributes["graphics"][4]["y"] == 40
    source, *_, sink = theirs
    assert nx.maximum_flow_value(theirs, source, sink) == pytest.approx(2.50001)


@pytest.mark.parametrize("name", ["007", '"a" & <b> ]', "two\r\nlines", " é😀 ", "&amp;", "1e5"])
def test_text_stays_text(reopened, name):
    graph = nx.Graph([(name, "t", {"capacity": 2, "note": name})])
    ours, theirs = reopened(graph, name, "t")
    assert ours.nodes[0] == ours.edge_attributes["note"][0] == name
    assert theirs.edges[name, "t"]["note"] == name


def test_own_attributes_survive_clashes(reopened):
    graph = nx.MultiDiGraph(source="a survey")
    graph.add_node("s", label="Start", x=1.5, y=2)
    for _ in range(2):
        graph.add_edges_from([("s", "t", None, {"capacity": 3, "flow": 8, "key": 0})])
    ours, theirs = reopened(graph, "s", "t")
    assert [(d["flow"], d["input_flow"]) for *_, d in theirs.edges(data=True)] == [(3, 8)] * 2
    assert theirs.nodes["s"]["input_label"] == "Start"
    assert theirs.nodes["s"]["x"] == ours.node_attributes["graphics"][0]["x"] == 1.5
    assert ours.graph_attributes["input_source"] == "a survey"


def test_huge_infinite_and_reverse_capacities(reopened):
    network = mwuflow.Network.from_arrays([0, 2], [1, 1], [math.inf, 1], [0, 2**70 + 1])
    ours, _ = reopened(network, 0, 2)
    assert ours.capacity.tolist() == [math.inf, 1, 2**70 + 1]
    assert mwuflow.max_flow(ours, "0", "2", eps=0).value == 2**70 + 1


@pytest.mark.parametrize(
    ("options", "value"),
    [
        ({"default_capacity": 2}, 2),
        ({"unit": True}, 1),
        ({"capacity": "width"}, 7),
        ({"capacity": "width", "directed": False}, 7),
    ],
)
@pytest.mark.parametrize("name", ["capacity", "Capacity"])
def test_the_saved_graph_has_the_saved_value(reopened, load, name, options, value):
    table = f"u,v,{name},width\ns,a,,7\na,t,5,9\n"
    ours, theirs = reopened(load(table, "in.csv", **{"directed": True} | options), "s", "t")
    assert mwuflow.max_flow(ours, "s", "t", eps=0).value == value
    assert nx.maximum_flow_value(theirs, "s", "t") == theirs.graph["flow_value"] == value
    assert theirs.edges["a", "t"]["input_capacity" if name == "capacity" else name] == 5


def test_node_capacities_are_saved_too(reopened, load):
    text = "graph [ node [ id 1 most 2 ] node [ id 2 ] edge [ source 1 target 2 capacity 5 ] ]"
    ours, _ = reopened(load(text, node_capacity="most"), "1", "2")
    assert mwuflow.max_flow(ours, "1", "2", eps=0).value == 2


def test_names_that_gml_spells_alike_stay_apart(reopened):
    data = {"长": 2, "宽": 3, "高": 4, "a b": 5, "a_b": 6, "capacity": 7, "source": 8}
    _, theirs = reopened(nx.DiGraph([("s", "t", data)]), "s", "t")
    assert set(data.values()) <= set(theirs.edges["s", "t"].values())
