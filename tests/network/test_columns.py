import math
import pickle
import re

import networkx as nx
import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
import pytest

import mwuflow
from mwuflow import InputError, Network, max_flow
from mwuflow.network.columns import NUMBER, NotANumber, as_number, numeric_names
from mwuflow.network.numbers import total

NUMBERS = ["7", "-7", "+7.", ".5", "1.5E-3", "Inf", "-infinity", "NaN"]
OTHERS = ["", ".", "e5", "1e", "1,5", "1_0", "0x1", "٣", "infi", "1" * 10_000 + "x"]


def test_both_engines_agree_on_the_grammar():
    expected = [True] * len(NUMBERS) + [False] * len(OTHERS)
    assert [bool(re.fullmatch(NUMBER, text)) for text in NUMBERS + OTHERS] == expected
    found = pc.match_substring_regex(pa.array(NUMBERS + OTHERS), f"^{NUMBER}$")
    assert found.to_pylist() == expected


@pytest.mark.parametrize("text", ["['3', '2']", "[3, 2]", "[2,3]", ' ["2", 1000.5] ', "[2]"])
def test_the_least_piece_counts(text):
    assert as_number(text) == 2


@pytest.mark.parametrize("text", ["[]", "[3, x]", "[3, 2", "[[2]]", "[1,000]", "1e-999", "1e999"])
def test_no_number(text):
    with pytest.raises(ValueError):
        as_number(text)


def test_lists_in_a_graph_are_pieces():
    graph = nx.DiGraph([(0, 1, {"lanes": ["3", "2"]}), (0, 2, {"lanes": [5, 4]}), (2, 1)])
    network = mwuflow.network.convert.as_network(graph)
    assert numeric_names(network.edge_attributes) == ["lanes"]
    assert max_flow(network.using("lanes", default_capacity=9), 0, 1, eps=0).value == 6
    graph[2][1]["lanes"] = [1, float("nan")]
    with pytest.raises(InputError, match="NaN"):
        max_flow(graph, 0, 1, capacity="lanes")


@pytest.mark.parametrize("key", ["capacity", "weight"])
def test_a_repeated_gml_key_is_no_list_of_pieces(tmp_path, key):
    path = tmp_path / "twice.gml"
    path.write_text(
        f"graph [ node [ id 0 ] node [ id 1 ] edge [ source 0 target 1 {key} 3 {key} 2 ] ]"
    )
    with pytest.raises(InputError, match=key):
        mwuflow.read(path).checked()


def table(tmp_path, name, *cells):
    path = tmp_path / "edges.csv"
    path.write_text(f"source,target,{name}\n" + "".join(f's,t,"{cell}"\n' for cell in cells))
    return path


@pytest.mark.parametrize("cells", [("100", "4O"), ("1.5", "many"), ("", "10 Gbps"), ("", "$5")])
def test_a_column_that_partly_holds_numbers_stops_the_count_of_one(tmp_path, cells):
    with pytest.raises(InputError, match=r"line 3: .* has weight .*--unit"):
        mwuflow.read(table(tmp_path, "weight", *cells), directed=True).checked()
    graph = nx.MultiGraph([("s", "t", {"weight": cell}) for cell in cells])
    with pytest.raises(InputError, match="has weight"):
        max_flow(graph, "s", "t")


@pytest.mark.parametrize(
    "column",
    [
        ("street", "5th Avenue", "Nan"),
        ("Name", "Main Street", "101"),
        ("opened", "2020-01-31", "31.01.2020"),
        ("opened", "1/2/2020", "12:30"),
        ("opened", "3 January 2020", "03-Jan-20"),
        ("road", "Route 66", "A1"),
        ("shared name", "1 (pp) 2", "2 (pp) 3"),
        ("edge_uuid", "3f2a9c1e-77b0", "0b1c44d2-9e10"),
        ("Type", "Directed", "Directed"),
        ("directed", "1", "1"),
    ],
)
def test_other_columns_leave_the_count_of_one(tmp_path, column):
    assert max_flow(mwuflow.read(table(tmp_path, *column), directed=True), "s", "t").value == 2
    graph = nx.MultiGraph([("s", "t", {column[0]: cell}) for cell in column[1:]])
    assert max_flow(graph, "s", "t").value == 2


@pytest.mark.parametrize("kind", ["datetime64[ns]", "timedelta64[ns]", "timedelta64[D]"])
def test_times_are_no_capacities(kind):
    times = np.array([5], kind)
    for capacity in (times, list(times), times[0]):
        with pytest.raises(InputError, match="not a usable number"):
            Network.from_arrays([0], [1], capacity)


def test_the_error_pickles():
    assert pickle.loads(pickle.dumps(NotANumber(3, "x"))).row == 3


@pytest.mark.parametrize(
    "column",
    [
        *(("size", cell, "") for cell in ["500 m3/h", "EUR 500", "500 vehicles per hour", "2x400"]),
        ("size", "10-20", "≤ 5"),
        ("size", "01.05.2020", "7"),
        ("limit", "up to 500", "none"),
        ("Capacity (MW)", "", ""),
        ("label", "500", "300"),
        ("label", "500", "3OO"),
    ],
)
def test_whatever_may_be_an_amount_stops_the_count_of_one(tmp_path, column):
    network = mwuflow.read(table(tmp_path, *column), directed=True)
    with pytest.raises(InputError, match=f"may hold amounts: '{re.escape(column[0])}'.*--unit"):
        network.checked()
    assert max_flow(network, "s", "t", unit=True).value == 2


@pytest.mark.parametrize("decades", [0, 3, 30, 300])
def test_many_floats_are_summed_as_exactly_as_few(decades):
    rng = np.random.default_rng(decades)
    values = rng.normal(size=20_000) * 10.0 ** rng.uniform(-decades, decades, 20_000)
    assert total(values) == math.fsum(values)
