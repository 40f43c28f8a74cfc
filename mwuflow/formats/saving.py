"""The kinds of file that an answer can be saved as."""

import os
from collections.abc import Callable
from pathlib import PurePath
from typing import Any, TextIO

from mwuflow.errors import InputError
from mwuflow.formats.atomic import atomic_text, destination
from mwuflow.formats.edge_table import edge_table, load_table
from mwuflow.formats.gml.writer import write_gml
from mwuflow.formats.graphml.writer import write_graphml
from mwuflow.formats.solution.concurrent import write_routing
from mwuflow.formats.solution.writer import write_solution
from mwuflow.formats.tables.writer import write_csv
from mwuflow.maxflow.result import FlowResult
from mwuflow.multicommodity.result import ConcurrentResult
from mwuflow.network.network import Network

Writer = Callable[[TextIO, Any], None]

WRITERS: dict[str, Writer] = {
    ".csv": lambda stream, result: write_csv(stream, edge_table(result)),
    ".json": write_solution,
    ".gml": write_gml,
    ".graphml": write_graphml,
}
CONCURRENT_WRITERS = WRITERS | {
    ".csv": lambda stream, result: write_csv(stream, load_table(result)),
    ".json": write_routing,
}
ROW_WRITERS: dict[str, Writer] = {".csv": lambda stream, rows: write_csv(stream, rows.columns())}


def save(result: Any, path: str | os.PathLike[str]) -> None:
    """Write the edges (.csv), the solution (.json) or the graph (.gml, .graphml), atomically.

    The rows from `max_flows` and `failures` are written as .csv.
    """
    if not isinstance(getattr(result, "network", None), Network):
        raise InputError(f"save takes the result of a solve, not a {type(result).__name__}")
    file, inputs, writers = os.fspath(path), [result.network.file], ROW_WRITERS
    if isinstance(result, FlowResult):
        writers = WRITERS
    elif isinstance(result, ConcurrentResult):
        writers, inputs = CONCURRENT_WRITERS, [*inputs, getattr(result.demands, "file", None)]
    write = _writer(file, writers)
    with atomic_text(file, inputs) as stream:
        write(stream, result)


def check_savable(file: str, *inputs: str | None) -> None:
    """Raise now what `save` would raise after a long solve."""
    destination(file, inputs)
    _writer(file, WRITERS)


def _writer(file: str, writers: dict[str, Writer]) -> Writer:
    if (writer := writers.get(PurePath(file).suffix.lower())) is None:
        raise InputError(f"the output's name must end in {' or '.join(writers)}", file or None)
    return writer
