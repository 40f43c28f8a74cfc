import copy
import json
import math
import pickle
import warnings
from dataclasses import replace
from unicodedata import normalize

import igraph
import networkx as nx
import numpy as np
import pandas as pd
import polars as pl
import pyarrow as pa
import pytest
from scipy import sparse

import mwuflow
from mwuflow import InputError, InputWarning, Network, max_flow
from mwuflow.network.convert import as_network
from mwuflow.network.lookup import terminals
from mwuflow.network.nodes import Nodes

MATRIX = np.array([[0, 5, 4, 0], [0, 0, 0, 2], [0, 0, 0, 9], [0, 0, 0, 0]])
TABLE = {"source": list("aabc"), "target": list("bcdd"), "capacity": [5, 4, 2, 9]}
ROWS = list(zip(*TABLE.values(), strict=True))
DECOMPOSED = normalize("NFD", "Zürich")


def value(*arguments, **options):
    return max_flow(*arguments, eps=0, **options).value


def named_igraph():
    return igraph.Graph.TupleList(ROWS, directed=True, edge_attrs="capacity")


@pytest.mark.parametrize(
    ("graph", "source", "sink"),
    [
        (MATRIX, 0, 3),
        (MATRIX.astype(object), 0, 3),
        (np.ma.masked_equal(np.where(MATRIX, MATRIX, -1), -1), 0, 3),
        (pd.DataFrame(MATRIX, list("abcd"), list("abcd"))[list("dcba")], "a", "d"),
        (igraph.Graph.Weighted_Adjacency(MATRIX.tolist(), attr="capacity"), 0, 3),
        (named_igraph(), "a", "d"),
        (named_igraph(), 0, 3),
        *((kind(TABLE), "a", "d") for kind in (pd.DataFrame, pl.DataFrame, pa.table)),
    ],
)
def test_ordinary_graphs(graph, source, sink):
    assert value(graph, source, sink, directed=True) == 6
    assert value(graph, source, sink, [1, 2, 3, 4], directed=True) == 3
    assert value(graph, source, sink, lambda u, v, d: 2 * d["capacity"], directed=True) == 12
    assert mwuflow.electrical_flow(graph, source, sink).effective_resistance == pytest.approx(
        1 / (10 / 7 + 36 / 13)
    )


@pytest.mark.parametrize(
    ("graph", "words"),
    [
        (np.where(MATRIX, MATRIX, math.inf), "ambiguous"),
        (np.where(MATRIX, MATRIX, -1), "ambiguous"),
        (np.where(MATRIX, MATRIX, math.nan), "NaN"),
        (np.ones((5, 3)), "from_arrays"),
        (pd.DataFrame(np.ones((3, 3))), "edges or a matrix"),
        (pd.DataFrame(TABLE), "add directed=True"),
        (pd.DataFrame([[0, 1, 2]] * 4), r"with Network.from_table\(frame, columns"),
        (igraph.Graph(2, vertex_attrs={"name": ["a", "a"]}), "2 vertices"),
    ],
)
def test_unclear_graphs(graph, words):
    with pytest.raises(InputError, match=words):
        as_network(graph).checked()


@pytest.mark.parametrize("kind", [np.array, sparse.csr_array])
def test_a_symmetric_matrix_has_each_edge_once(kind):
    assert value(kind(MATRIX + MATRIX.T), 0, 3, directed=False, unit=True) == 2


@pytest.mark.parametrize(
    ("capacity", "words"),
    [
        ([1, 2], "needs 4"),
        ({(0, 1): 3}, "lambda"),
        (lambda u, v, data: None, "default-capacity"),
        (lambda u, v, data: "3" * 2, "text"),
        (np.arange(4).astype("M8[ns]"), "not a usable number"),
        (pd.Series(pd.to_timedelta([1, 2, 3, 4])), "not a usable number"),
    ],
)
def test_unusable_capacities(capacity, words):
    with pytest.raises(InputError, match=words):
        max_flow(MATRIX, 0, 3, capacity)


def test_a_solution_for_given_capacities_loads_or_says_why_not(tmp_path):
    file, saved = tmp_path / "roads.csv", tmp_path / "answer.json"
    file.write_text("source,target,capacity,lanes\na,b,1,2\nb,c,1,3\n")
    network = mwuflow.read(file, directed=True)
    mwuflow.save(max_flow(network, "a", "c", lambda u, v, d: d["lanes"] * 10, 0), saved)
    assert mwuflow.load_solution(saved, network.using([20, 30])).value == 20
    for graph in (file, network):
        with pytest.raises(InputError, match="array or a function"):
            mwuflow.load_solution(saved, graph)


@pytest.mark.parametrize(
    ("source", "words"),
    [
        ({0: 9000}, r"source=list\(amounts\)"),
        (pd.Series({4: 2}), "series.index"),
        (pd.Series({2: 7, 5: 8}, name="supply"), "series.index"),
        (pd.Series({2: 7, 5: 8}, name="node_supply", dtype=object), "series.index"),
        (pd.Series([9000, 50]), "series.index"),
        (pd.DataFrame({"node": [0, 1], "supply": [2, 3]}).set_index("node")["supply"], "index"),
        (pd.DataFrame({0: [1]}), "column"),
        (np.eye(20, dtype=np.uint8) * 255, "mask != 0"),
        ([1] + [0] * 399, "mask != 0"),
        ([True] + [False] * 399, "asarray"),
        (np.argwhere(np.eye(20)), "flatnonzero"),
        (np.ma.masked_equal([1, 2], 2), "masked"),
    ],
)
def test_misused_terminals_show_the_right_call(source, words):
    with pytest.raises(InputError, match=words):
        terminals(Nodes(range(400)), source, 399)


@pytest.mark.parametrize(
    "source",
    [
        pd.DataFrame({"node": [7, 1, 8, 2]}).query("node < 5")["node"],
        pd.Series([1, 2], [3, 5], name="plant_id"),
        pd.Series([1, 2], name="plant"),
        pd.Series([1, 2]),
        pl.Series([1, 2]),
        np.argwhere([0, 1, 1]),
        nx.path_graph([1, 2]).nodes,
    ],
)
def test_columns_of_nodes_stay_valid(source):
    assert terminals(Nodes(range(9)), source, 0)[0].tolist() == [1, 2]


def test_ends_are_checked_and_cannot_change():
    head = np.array([1], np.int32)
    network = Network(Nodes(range(2)), np.array([0]), head, True)
    head[0] = 10**9
    for twin in (network, copy.deepcopy(network), pickle.loads(pickle.dumps(network))):
        assert twin.head.tolist() == [1]
        with pytest.raises(ValueError, match="WRITEABLE"):
            twin.head.flags.writeable = True
    for bad in (head, np.array([-1], np.int8)):
        with pytest.raises(InputError, match="between 0 and 1"):
            replace(network, head=bad)
    with pytest.raises(InputError, match="masked"):
        Network.from_arrays(np.ma.masked_equal([0, 1], 1), [1, 2], 1)


def test_a_very_long_numeral_with_a_letter_is_refused():
    with pytest.raises(InputError, match="not a usable number"):
        Network.from_arrays([0], [1], ["1" * 10**6 + "x"])


@pytest.mark.parametrize(
    ("one", "other"),
    [("Zürich", "ZÜRICH"), ("Zürich", "Zürich."), ("100000", "1e+05"), ("7", "007"), (1, "1")],
)
def test_lookalikes_stay_apart_with_a_warning(one, other):
    with pytest.warns(InputWarning) as seen:
        assert value(nx.DiGraph([("s", one), (other, "t")]), "s", "t") == 0
    assert len(seen) == 1
    assert f"{one!r} and {other!r}" in str(seen[0].message)


def test_unlike_names_pass_quietly():
    with warnings.catch_warnings(action="error"):
        as_network(nx.path_graph(["1", "-1", "1.5", "15", ".5", "5", "10", "a\0b", "a", "0"]))


def test_equal_unicode_forms_are_one_node():
    frame = pd.DataFrame({"source": ["s", DECOMPOSED], "target": ["Zürich", "t"]})
    assert value(frame, "s", "t", directed=True) == 1
    for name, asked in [("Zürich", DECOMPOSED), (DECOMPOSED, "Zürich")]:
        assert value(nx.DiGraph([("s", name)]), "s", np.array([asked])) == 1


def test_the_other_entry_points_take_the_same_inputs():
    def doubled(u, v, data):
        return 2 * data["capacity"]

    assert mwuflow.failures(MATRIX, 0, 3, doubled).ranking[0].lost == 8
    routed = mwuflow.concurrent_flow(named_igraph(), [("a", "d", 6)], capacity=doubled)
    assert routed.value == pytest.approx(2, rel=0.01)
    with pytest.raises(InputError, match="nodes=mask != 0"):
        mwuflow.max_flows(MATRIX, nodes=np.array([1, 0, 0, 1]))


@pytest.mark.parametrize("kind", [np.array, sparse.csr_array, sparse.coo_matrix, sparse.dia_array])
def test_an_undirected_matrix_is_symmetric_or_has_each_pair_once(kind):
    for once in (MATRIX, MATRIX.T, MATRIX[::-1, ::-1] + np.eye(4)):
        assert value(kind(once), 0, 3, directed=False) == 6
    for slip in (9.01, 0):
        near = (MATRIX + MATRIX.T).astype(float)
        near[3, 2] = slip
        with pytest.raises(InputError, match=rf"9.0 at \[2, 3\] but {slip}.* at \[3, 2\]"):
            max_flow(kind(near), 0, 3, directed=False)
        with pytest.raises(InputError, match="not undirected"):
            mwuflow.electrical_flow(kind(near), 0, 3)
        assert value(kind(near), 0, 3) == 6


def test_a_series_of_capacities_has_the_index_of_the_edges():
    frame = pd.DataFrame(TABLE)
    shuffled, doubled = frame.sort_values("capacity"), frame["capacity"] * 2
    for graph, series in [(shuffled, doubled), (frame, doubled[::-1])]:
        with pytest.raises(InputError, match="to_numpy"):
            max_flow(graph, "a", "d", series, directed=True)
        assert value(graph, "a", "d", series.loc[graph.index], directed=True) == 12
    assert value(MATRIX, 0, 3, doubled) == 12
    with pytest.raises(InputError, match="to_numpy"):
        max_flow(MATRIX, 0, 3, doubled[::-1])


@pytest.mark.parametrize("lanes", [[["7", "5"], 4, 2, 9], [[7, 5], [4], [2, 3], [9]]])
def test_the_least_piece_counts_in_every_kind_of_input(lanes):
    frame, graph = pd.DataFrame(TABLE | {"capacity": lanes}), named_igraph()
    graph.es["capacity"] = lanes
    for capacity in (None, frame["capacity"], lambda u, v, data: data["capacity"]):
        assert value(frame, "a", "d", capacity, directed=True) == 6
        assert value(graph, "a", "d", capacity) == 6


@pytest.mark.parametrize("extension", ["gml", "json"])
def test_a_file_may_not_declare_one_name_in_two_forms(tmp_path, extension):
    graph, path = nx.DiGraph([("s", "Zürich"), (DECOMPOSED, "t")]), tmp_path / f"g.{extension}"
    gml, node_link = "\n".join(nx.generate_gml(graph)), nx.node_link_data(graph, edges="edges")
    path.write_text(gml if extension == "gml" else json.dumps(node_link))
    with pytest.raises(InputError, match="two nodes have one name"):
        mwuflow.read(path)
