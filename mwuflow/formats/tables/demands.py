"""Demands from a file: TNTP trips, a table of triples, or an origin–destination matrix."""

import os
from typing import Any

from mwuflow.formats.tables.rows import Rows, read_rows
from mwuflow.formats.text import Text, inner_extension, load_text
from mwuflow.formats.tntp.trips import read_trips
from mwuflow.multicommodity.demands import Demands, demand_columns, from_columns
from mwuflow.network.end_names import role, usual_ends
from mwuflow.network.network import Network
from mwuflow.network.nodes import Nodes
from mwuflow.network.table import check_filled


def read_demands(
    path: str | os.PathLike[str],
    network: Network,
    *,
    encoding: str | None = None,
    sheet: str | None = None,
) -> Demands:
    """The demands in a file, between nodes of `network`. Every failure is an `InputError`."""
    text = load_text(os.fspath(path), encoding, sheet)
    trips = inner_extension(text.file) == ".tntp" or b"<END OF META" in text.data[:65536].upper()
    demands = (read_trips if trips else _from_table)(text, network.nodes)
    demands.file = None if path == "-" else text.file
    return demands


def _from_table(text: Text, nodes: Nodes) -> Demands:
    rows = read_rows(text)
    names = rows.table.column_names
    top, below = rows.split_top()
    known, corner = [nodes.find(name) is not None for name in top], top[0]
    numbered = corner.isdigit() and len(top) == 3  # a triple whose origin is unknown
    labelled = len(top) > 1 and not (known[0] or numbered or usual_ends(top))
    if labelled and (all(known[1:]) or (any(known[1:]) and (len(top) > 3 or not corner))):
        return _from_matrix(below, top[1:], nodes, turned=role(corner) == 1)
    if rows.layout.header and all(known[:2]) and not usual_ends(names):
        cause = "this row could be a header or a demand: name the columns from, to and amount"
        raise rows.header_error(cause)
    if (columns := demand_columns(names)) is None:
        raise text.error(
            "demands need the columns origin, destination and amount, or else a matrix with node "
            "names along its top and down its side"
        )
    check_filled(rows.table, columns[:2], rows.error)
    origins, destinations = (rows.table[name].to_pylist() for name in columns[:2])
    return from_columns(nodes, origins, destinations, rows.columns()[columns[2]], rows.error)


def _from_matrix(rows: Rows, top: list[Any], nodes: Nodes, turned: bool) -> Demands:
    """Origins run down the side, unless the corner says otherwise. An empty cell is no demand."""
    check_filled(rows.table, first := rows.table.column_names[:1], rows.error)
    side, amounts = rows.table[0].to_pylist(), rows.without(first).grid().values
    ends = side * len(top), [name for name in top for _ in side]
    return from_columns(nodes, ends[turned], ends[not turned], amounts, rows.cell_error)
