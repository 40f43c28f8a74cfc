"""Results as tables, and where to draw the nodes."""

import math

import networkx as nx
import numpy as np
import openpyxl
import pandas as pd
import pytest

import mwuflow

LINE = mwuflow.Network.from_arrays([1, 1], [0, 2], 5, 5)


def test_every_result_is_a_frame_that_says_which_way_the_flow_goes():
    for result in [
        mwuflow.max_flow(LINE, 0, 2),
        mwuflow.concurrent_flow(LINE, [(0, 2, 1)]),
        mwuflow.upgrade(LINE, 0, 2, target=5),
        mwuflow.failures(LINE, 0, 2),
        mwuflow.failures(LINE, demands=[(0, 2, 1)]),
        mwuflow.max_flows(LINE, [(0, 1), (1, 2)]),
    ]:
        frame = result.to_frame()
        assert frame[["from", "to", "amount"]].to_numpy().tolist() == [[0, 1, 5], [1, 2, 5]]
    assert mwuflow.electrical_flow(LINE, 0, 2).to_frame()["from"].tolist() == [0, 1]


def test_a_frame_keeps_the_index_the_names_and_huge_numbers():
    edges = pd.DataFrame({"source": "a", "target": "b", "capacity": [2, 3]}, index=["pipe"] * 2)
    assert (
        mwuflow.max_flow(edges, "a", "b", directed=True).to_frame().index.tolist() == ["pipe"] * 2
    )
    graph = nx.Graph([((0, 0), (0, 1), {"capacity": 10**400})])
    for result in (f(graph, [(0, 0)], [(0, 1)]) for f in (mwuflow.max_flow, mwuflow.failures)):
        frame = result.to_frame()
        assert (frame["to"][0], frame["amount"][0]) == ((0, 1), 10**400)


def test_a_workbook_holds_no_formula_and_rounds_nothing(tmp_path):
    graph = nx.DiGraph(
        [("=1+1", "a\0", {"capacity": 10**17 + 1}), ("a\0", 7, {"capacity": math.inf})]
    )
    mwuflow.save(mwuflow.max_flow(graph, "=1+1", 7), tmp_path / "a.xlsx")
    _, first, second = openpyxl.load_workbook(tmp_path / "a.xlsx").active.rows
    assert [cell.value for cell in first[:5]] == ["=1+1", "a\\x00", *[str(10**17 + 1)] * 2, 1]
    assert first[0].data_type == "s" and second[2].value == "inf"


@pytest.mark.parametrize(
    "text",
    [
        "node,x,y\n0,1,2\n2,3.5,4\n9,0,0\n",
        "Node\tX\tY\t;\n0\t1\t2\t;\n2\t3.5\t4\t;\n",
        "node X Y ;\r\n0 1 2 ;\r\n2 3.5 4 ;\r\n",
        "0 1 2\n2 3.5 4\n",
        "Places\n\nY;Note;X;ID\n2;a;1;0\n;b;;1\n4;c;3,5;2\n",
    ],
)
def test_coordinates(tmp_path, text):
    (graph := tmp_path / "g.csv").write_text("from,to\n0,1\n1,2\n")
    (file := tmp_path / "places.txt").write_text(text)
    found = mwuflow.read_coordinates(file, mwuflow.read(graph, directed=False)).coordinates
    assert np.array_equal(found, [[1, 2], [np.nan] * 2, [3.5, 4]], equal_nan=True)


@pytest.mark.parametrize(
    ("text", "complaint"),
    [
        ("node,a,b\nu,1,2\n", "node, x and y"),
        ("node,x,y\nu,1,2\nu,1,3\n", "line 3.*second place"),
        ("node,x,y\nu,1,2\nv,north,3\n", "line 3.*'north'"),
        ("node,x,y\nw,1,2\n", "no node of the graph"),
    ],
)
def test_bad_coordinates(tmp_path, text, complaint):
    (file := tmp_path / "places.csv").write_text(text)
    with pytest.raises(mwuflow.InputError, match=complaint):
        mwuflow.read_coordinates(file, mwuflow.weakest_cut(nx.path_graph("uv")).network)
