"""Network.from_table."""

import pandas as pd
import polars as pl
import pyarrow as pa
import pytest

from mwuflow import InputError, Network

pytestmark = pytest.mark.parametrize("frame", [pd.DataFrame, pl.DataFrame, pa.table])


@pytest.mark.parametrize("names", [["a", "b", "c"], [7, 8, 9], [-1, 0, 10**12]])
def test_names_keep_their_type_and_gaps_are_filled(frame, names):
    table = frame({"MW": [3, None], "To": names[1:], "From": names[:2]})
    network = Network.from_table(table, directed=False, capacity="mw", default_capacity=5)
    assert [network.edge_ends(edge) for edge in (0, 1)] == [tuple(names[:2]), tuple(names[1:])]
    assert network.reverse_capacity.tolist() == [3, 5]


def test_categories_and_the_type_column(frame):
    ends = {name: pa.array([name]).dictionary_encode() for name in "xy"}
    arrow = pa.table({**ends, "Type": ["Directed"]})
    network = Network.from_table(arrow.to_pandas() if frame is pd.DataFrame else frame(arrow))
    assert (network.edge_ends(0), network.directed) == (("x", "y"), True)


@pytest.mark.parametrize(
    ("columns", "cause"),
    [
        ({"id": [1], "a": [2], "b": [3]}, "--columns"),
        ({"u": ["a", None], "v": ["b", "c"]}, "row 1"),
        ({"u": ["a"], "v": [1]}, "make both text"),
    ],
)
def test_refusals(frame, columns, cause):
    with pytest.raises(InputError, match=cause):
        Network.from_table(frame(columns), directed=True)
