"""Files with known answers, kept beside the repository."""

import json
from fractions import Fraction
from pathlib import Path

import networkx as nx
import pytest

from mwuflow.errors import InputError
from mwuflow.formats import read

SHARED = Path(__file__).resolve().parents[3] / "shared"
pytestmark = pytest.mark.skipif(not SHARED.is_dir(), reason="the reference files are absent")


def listed(index):
    return json.loads((SHARED / index).read_text("utf-8")) if SHARED.is_dir() else []


FILES = [entry for entry in listed("data/manifest.json") if entry["format"] in ("gml", "dimacs")]
CASES = [
    case
    for case in listed("cases/cases.json")
    if case["file"].endswith((".gml", ".max"))
    and "--node-capacity" not in case["args"]
    and case.get("error") != ["unbounded"]
]
SLOW_FOR_NETWORKX = "dimacs/ak-4102.max.xz"


def exact_flow(network, source, sink):
    graph = nx.DiGraph()
    graph.add_nodes_from(range(network.node_count))
    ends = network.tail.tolist(), network.head.tolist()
    for (tails, heads), amounts in (ends, network.capacity), (ends[::-1], network.reverse_capacity):
        for u, v, amount in zip(tails, heads, amounts.tolist(), strict=True):
            exact = amount if isinstance(amount, int) else Fraction(min(amount, 1e30))
            if exact:
                before = graph.get_edge_data(u, v, {"capacity": 0})["capacity"]
                graph.add_edge(u, v, capacity=before + exact)
    return nx.maximum_flow_value(graph, source, sink)


@pytest.mark.parametrize("entry", FILES, ids=lambda entry: entry["path"])
def test_real_file(entry):
    path = SHARED / "data" / entry["path"]
    network = read(path)
    assert (network.node_count, network.edge_count) == (entry["nodes"], entry["edges"])
    assert network.directed == entry["directed"]
    for query in entry["queries"] if entry["path"] != SLOW_FOR_NETWORKX else []:
        network = read(
            path,
            capacity=query["capacity"],
            default_capacity=query["missing"],
            unit=query["capacity"] is None,
            by_id=query["by"] == "id",
        )
        terminals = network.nodes.index(query["source"]), network.nodes.index(query["sink"])
        assert float(exact_flow(network, *terminals)) == pytest.approx(query["value"], rel=1e-12)


def answer(case):
    args = case["args"]
    network = read(SHARED / "cases" / case["file"], unit="--unit" in args)
    if "--source" not in args:
        return exact_flow(network, *network.declared_sources, *network.declared_sinks)
    names = (args[args.index(option) + 1] for option in ("--source", "--sink"))
    return exact_flow(network, *map(network.nodes.index, names))


@pytest.mark.parametrize("case", CASES, ids=lambda case: case["file"])
def test_tricky_case(case):
    if "error" in case:
        with pytest.raises(InputError) as caught:
            answer(case)
        assert all(word in str(caught.value).lower() for word in case["error"])
    else:
        assert float(answer(case)) == pytest.approx(case["value"], rel=1e-12)
        nodes = read(SHARED / "cases" / case["file"]).nodes
        assert all(nodes.find(name) is not None for edge in case.get("cut", []) for name in edge)
