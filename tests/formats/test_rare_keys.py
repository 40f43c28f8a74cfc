"""A key of its own on each edge must not cost a full column for each key."""

import json
import pickle
import tracemalloc

import pytest

from mwuflow.network.columns import numeric_names

EDGES = 3000


def gml():
    edges = "".join(f"edge [ source 1 target 1 k{i} {i} ]" for i in range(EDGES))
    return f"graph [ node [ id 1 ] {edges} ]"


def graphml():
    keys = "".join(f'<key id="k{i}" for="edge" attr.type="int"/>' for i in range(EDGES))
    edge = '<edge source="a" target="a"><data key="k{0}">{0}</data></edge>'
    edges = "".join(map(edge.format, range(EDGES)))
    return f'<graphml>{keys}<graph><node id="a"/>{edges}</graph></graphml>'


def node_link():
    edges = [{"source": 0, "target": 0, f"k{i}": i} for i in range(EDGES)]
    return json.dumps({"nodes": [{}], "edges": edges})


@pytest.mark.parametrize("write", [gml, graphml, node_link])
def test_rare_keys_are_surveyed_in_little_memory(load, write):
    columns = pickle.loads(pickle.dumps(load(write()))).edge_attributes
    tracemalloc.start()
    try:
        names = numeric_names(columns)
        _, peak = tracemalloc.get_traced_memory()
    finally:
        tracemalloc.stop()
    assert len(names) == EDGES
    assert peak < EDGES**2 // 2
    assert columns["k7"][7] == 7
