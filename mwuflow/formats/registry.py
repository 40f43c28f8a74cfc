"""The known formats, and which of them a file is in."""

import os
import re
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace
from pkgutil import resolve_name
from typing import Any, NamedTuple
from unicodedata import normalize

from mwuflow.arrays import Number
from mwuflow.errors import InputError
from mwuflow.formats.foreign import refuse_foreign
from mwuflow.formats.text import Text, inner_extension, load_text, other_sheets
from mwuflow.network.network import Network
from mwuflow.network.nodes import FileNodes

_OPENING_BYTES = 1 << 16  # room for a long header of comments
_METIS_HEADER = re.compile(rb"(?:%[^\n]*\n)*[ \t]*([0-9]{1,18})(?:[ \t]+[0-9]+){1,3}[ \t]*\n")


class Format(NamedTuple):
    reader: str  # "module:function" in this package, imported only when it is needed
    extensions: tuple[str, ...]
    signature: bytes | None = None  # a pattern that the first lines match; tried in order
    has_columns: bool = False

    def read(self, text: Text, **options: Any) -> Network:
        return resolve_name(f"mwuflow.formats.{self.reader}")(text, **options)


FORMATS = {
    "mtx": Format("matrix_market:read_matrix_market", (".mtx", ".mm"), rb"(?i)\A\s*%+MatrixMarket"),
    "graphml": Format(
        "graphml.graph:read_graphml", (".graphml",), rb"(?i)\A\s*<([?!]|(\w+:)?graphml)"
    ),
    "json": Format("node_link:read_node_link", (".json",), rb'\A\s*\{\s*"'),
    "tntp": Format("tntp.links:read_tntp", (".tntp",), rb"(?im)^[ \t]*<NUMBER OF "),
    "dimacs": Format(
        "dimacs:read_dimacs",
        (".max", ".min", ".dimacs", ".dmx", ".dmf"),
        rb"(?im)^[ \t]*p[ \t]+(max|min)[ \t]+\d+\s+\d",
    ),
    "gml": Format(
        "gml.graph:read_gml",
        (".gml",),
        rb'(?i)\A(?:\s*+(?:#.*+|[a-z]\w*+[ \t]++(?:"[^"]*+"|[0-9.]++)))*+\s*+graph\s*\[',
    ),
    "metis": Format("metis:read_metis", (".graph", ".metis")),
    "csv": Format("tables.edges:read_csv", (".csv", ".xlsx", ".xlsm"), has_columns=True),
    "tsv": Format("tables.edges:read_csv", (".tsv", ".tab"), has_columns=True),
    "matrix": Format("tables.matrix:read_matrix", ()),
    "edgelist": Format(
        "tables.edges:read_edge_list", (".edgelist", ".edges", ".konect", ".gr"), has_columns=True
    ),
}


def read(
    path: str | os.PathLike[str],
    *,
    format: str | None = None,
    columns: Sequence[str] | None = None,
    capacity: str | None = None,
    default_capacity: Number | None = None,
    unit: bool = False,
    node_capacity: str | None = None,
    lower: str | None = None,
    cost: str | None = None,
    directed: bool | None = None,
    by_id: bool = False,
    encoding: str | None = None,
    sheet: str | None = None,
) -> Network:
    """The network in a file, which may be compressed, or "-". Every failure is an `InputError`.

    The first lines, or else the extension, give the format unless `format` names it. `columns`
    names the two columns of a table that hold the ends, and `sheet` a workbook's sheet. Nodes go by
    label, or `by_id`. The rest is as in `Network.using`; capacities are checked on first use.
    """
    if format is not None and format.lower() not in FORMATS:
        raise InputError(f"there is no format {format!r}: choose from {', '.join(FORMATS)}")
    if columns is not None and (isinstance(columns, str) or len(columns) != 2):
        raise InputError("--columns takes two names: that of the tails and that of the heads")
    text = load_text(os.fspath(path), encoding, sheet)
    name = format.lower() if format else recognise(text)
    if columns is not None and not FORMATS[name].has_columns:
        raise text.error(f"--columns is for tables, and this file is read as {name}")
    asked = {} if columns is None else {"columns": tuple(normalize("NFC", str(c)) for c in columns)}
    try:
        network = FORMATS[name].read(text, **asked)
    except InputError as error:
        error.cause += other_sheets(text.sheets if sheet is None else ())
        raise
    given = {"format": name, **asked, "encoding": encoding, "sheet": sheet}
    network = replace(network, reading={k: v for k, v in given.items() if v is not None})
    if {"flow_value", "node_capacity"} <= network.graph_attributes.keys():  # a saved answer
        network = network.using(node_capacity=str(network.graph_attributes["node_capacity"]))
    if by_id and isinstance(network.nodes, FileNodes):
        network = replace(network, nodes=network.nodes.by_id())
    return network.using(
        capacity,
        default_capacity=default_capacity,
        unit=unit,
        node_capacity=node_capacity,
        directed=directed,
        lower=lower,
        cost=cost,
    )


def recognise(text: Text) -> str:
    """The format whose mark the text bears, or else that of its extension."""
    extension, opening = inner_extension(text.file), text.data[:_OPENING_BYTES]
    named = [name for name, known in FORMATS.items() if extension in known.extensions]
    for name in (*named, *FORMATS):
        if (signature := FORMATS[name].signature) and re.search(signature, opening):
            return name
    refuse_foreign(text, opening, bool(named))
    if named or not _may_be_metis(text) or not _reads_as("metis", text):
        return named[0] if named else "edgelist"
    if _reads_as("edgelist", text):
        cause = "the first line of numbers could be a METIS header or an edge"
        raise text.error(f"{cause}: add --format metis or --format edgelist")
    return "metis"


def _may_be_metis(text: Text) -> bool:
    """METIS has no mark of its own, but one line for each node."""
    if (header := _METIS_HEADER.match(text.data, 0, _OPENING_BYTES)) is None:
        return False
    body = text.data[header.end() - 1 :].rstrip()
    return body.count(b"\n") - body.count(b"\n%") <= int(header[1]) <= text.data.count(b"\n")


def _reads_as(name: str, text: Text) -> bool:
    with suppress(InputError):
        return FORMATS[name].read(text).edge_count > 0
    return False
