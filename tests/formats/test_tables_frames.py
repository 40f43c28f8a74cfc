"""Network.from_table."""

import datetime

import pandas as pd
import polars as pl
import pyarrow as pa
import pytest

from mwuflow import InputError, Network

any_frame = pytest.mark.parametrize("frame", [pd.DataFrame, pl.DataFrame, pa.table])


@any_frame
@pytest.mark.parametrize("names", [["a", "b", "c"], [7, 8, 9], [-1, 0, 10**12]])
def test_names_keep_their_type_and_gaps_are_filled(frame, names):
    table = frame({"MW": [3, None], "To": names[1:], "From": names[:2]})
    network = Network.from_table(table, directed=False, capacity="mw", default_capacity=5)
    assert [network.edge_ends(edge) for edge in (0, 1)] == [tuple(names[:2]), tuple(names[1:])]
    assert network.reverse_capacity.tolist() == [3, 5]


@any_frame
def test_categories_and_the_type_column(frame):
    ends = {name: pa.array([name]).dictionary_encode() for name in "xy"}
    arrow = pa.table({**ends, "Type": ["Directed"]})
    network = Network.from_table(arrow.to_pandas() if frame is pd.DataFrame else frame(arrow))
    assert (network.edge_ends(0), network.directed) == (("x", "y"), True)


@any_frame
@pytest.mark.parametrize(
    ("columns", "cause"),
    [
        ({"id": [1], "a": [2], "b": [3]}, "columns="),
        ({"u": ["a", None], "v": ["b", "c"]}, "row 1"),
        ({"u": ["a"], "v": [1]}, "make both text"),
        ({"u": [1], "v": [2], "capacity": [datetime.datetime(2024, 3, 1)]}, "usable number"),
        ({"u": [1], "v": [2], "capacity": [datetime.timedelta(3)]}, "usable number"),
    ],
)
def test_refusals(frame, columns, cause):
    with pytest.raises(InputError, match=cause):
        Network.from_table(frame(columns), directed=True).checked()


@any_frame
@pytest.mark.parametrize("flags", [[True, False], [1, 0], [1.0, 0.0]])
def test_a_direction_for_each_row(frame, flags):
    network = Network.from_table(frame({"x": [1, 2], "y": [2, 3], "directed": flags}))
    assert network.reverse_capacity.tolist() == [0, 1]


@pytest.mark.parametrize("index", ["source", ["source", "target"]])
def test_a_named_index_is_a_column(index):
    table = pd.DataFrame({"source": [0, 1], "target": [5, 6], "capacity": [3, 4]})
    network = Network.from_table(table.set_index(index), directed=True)
    assert [network.edge_ends(edge) for edge in (0, 1)] == [(0, 5), (1, 6)]


def test_a_given_direction_overrides_the_column():
    table = pa.table({"u": [1, 2], "v": [2, 3], "directed": [True, None]})
    assert Network.from_table(table, directed=False).reverse_capacity.tolist() == [1, 1]


def test_a_mixed_column_matters_only_when_used():
    table = pd.DataFrame({"u": [0, 1], "v": [1, 2], "capacity": [3, 4], "ref": [12, "A7"]})
    assert Network.from_table(table, directed=True).capacity.tolist() == [3, 4]
    with pytest.raises(InputError, match="'A7'"):
        Network.from_table(table, directed=True, capacity="ref").checked()
    with pytest.raises(InputError, match="mixes"):
        Network.from_table(table, ("u", "ref"), directed=True)
