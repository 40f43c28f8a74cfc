"""The kinds of file that an answer can be saved as."""

import os
from collections.abc import Callable
from pathlib import PurePath
from typing import Any, TextIO

from mwuflow.errors import InputError
from mwuflow.formats.atomic import atomic_text, destination
from mwuflow.formats.gml.writer import write_gml
from mwuflow.formats.graphml.writer import write_graphml
from mwuflow.formats.solution.concurrent import write_routing
from mwuflow.formats.solution.writer import write_solution
from mwuflow.formats.tables.writer import write_csv, write_xlsx
from mwuflow.maxflow.result import FlowResult
from mwuflow.multicommodity.result import ConcurrentResult
from mwuflow.tabular import Tabular

Writer = Callable[[TextIO, Any], None]

TABLES: dict[str, Writer] = {".csv": write_csv, ".xlsx": write_xlsx}
FLOWS = TABLES | {".json": write_solution, ".gml": write_gml, ".graphml": write_graphml}


def save(result: Any, path: str | os.PathLike[str]) -> None:
    """Write any result's table as .csv or .xlsx, atomically.

    A flow can also be saved with its proof (.json), or with its graph (.gml, .graphml).
    """
    if not isinstance(result, Tabular):
        raise InputError(f"save takes the result of a solve, not a {type(result).__name__}")
    file, writers = os.fspath(path), FLOWS if isinstance(result, FlowResult) else TABLES
    if isinstance(result, ConcurrentResult):
        writers = FLOWS | {".json": write_routing}
    write, flow = (
        _writer(file, writers),
        getattr(result, "intact", getattr(result, "after", result)),
    )
    inputs = result.network.file, getattr(getattr(flow, "demands", None), "file", None)
    with atomic_text(file, inputs) as stream:
        write(stream, result)


def check_savable(file: str, *inputs: str | None, table: bool = False) -> None:
    """Raise now what `save` would raise after a long solve."""
    destination(file, inputs)
    _writer(file, TABLES if table else FLOWS)


def _writer(file: str, writers: dict[str, Writer]) -> Writer:
    if (writer := writers.get(PurePath(file).suffix.lower())) is None:
        raise InputError(f"the output's name must end in {' or '.join(writers)}", file or None)
    return writer
