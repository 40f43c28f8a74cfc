"""Demands from a file: TNTP trips, a table of triples, or an origin–destination matrix."""

import os
import re
from typing import Any

import numpy as np

from mwuflow.formats.tables.rows import Rows, read_rows
from mwuflow.formats.text import Text, inner_extension, load_text
from mwuflow.formats.tntp.metadata import read_metadata
from mwuflow.network.columns import NotANumber, numeric, parse_number
from mwuflow.network.demands import Demands, demand_columns, from_columns, role
from mwuflow.network.end_names import usual_ends
from mwuflow.network.network import Network
from mwuflow.network.nodes import Nodes
from mwuflow.network.table import check_filled

_TRIPS = re.compile(
    rb"(?i)\s*+(?:[~#].*+|origin\s++([0-9]++)|([0-9]++)\s*+:\s*+([^\s;]++)\s*+;?|(\S))"
)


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
    demands = (_from_trips if trips else _from_table)(text, network.nodes)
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
        raise text.error(cause, rows.layout.start)
    if (columns := demand_columns(names)) is None:
        raise text.error(
            "demands need the columns origin, destination and amount, or else a matrix with node "
            "names along its top and down its side"
        )
    check_filled(rows.table, columns[:2], rows.error)
    origins, destinations = (rows.table[name].to_pylist() for name in columns[:2])
    amounts = rows.values(without=columns[:2])[columns[2]]
    return from_columns(nodes, origins, destinations, amounts, rows.error)


def _from_matrix(rows: Rows, destinations: list[Any], nodes: Nodes, turned: bool) -> Demands:
    """Origins run down the side, unless the corner says otherwise. An empty cell is no demand."""
    side = rows.table.column_names[0]
    check_filled(rows.table, [side], rows.error)
    origins, columns = rows.table[side].to_pylist(), []
    for column in rows.values(without=[side]).values():
        try:
            columns.append(numeric(column).values)
        except NotANumber as bad:
            raise rows.error(bad.row, f"has the amount {bad.value!r:.40}: write a number") from None
    ends = origins * len(destinations), [name for name in destinations for _ in origins]
    return from_columns(
        nodes,
        ends[turned],
        ends[not turned],
        np.concatenate(columns),
        lambda cell, complaint: rows.error(cell % len(origins), complaint),
    )


def _from_trips(text: Text, nodes: Nodes) -> Demands:
    metadata, origin, entries = read_metadata(text), None, []
    for match in _TRIPS.finditer(text.data, metadata.end, len(text.data.rstrip())):
        origin = match[1] or origin
        if match[4] or (match[2] and origin is None):
            advice = "trips are written 'Origin 1' and then '2 : 100.0;'. Is this a network file?"
            raise text.error(advice, match.start(4 if match[4] else 2))
        if match[2]:
            entries.append((origin.decode(), match[2].decode(), match[3].decode(), match.start(2)))  # type: ignore[union-attr]
    origins, destinations, amounts, offsets = zip(*entries, strict=True) if entries else [()] * 4
    demands = from_columns(
        nodes,
        origins,
        destinations,
        amounts,
        lambda k, complaint: text.error(f"a trip {complaint}", offsets[k]),
    )
    declared = re.match(
        r"[0-9]+\.?[0-9]*(e\+?[0-9]{1,2}\b)?", metadata.values.get("TOTAL OD FLOW", ""), re.I
    )
    found = sum(map(parse_number, amounts))
    if declared and found < 0.999 * float(declared[0]) - 0.5:
        raise text.error(
            f"the header declares {declared[0]} trips but the file holds {found:g}: "
            "fetch it again if it was cut short, or correct the total",
            metadata.offsets["TOTAL OD FLOW"],
        )
    return demands
