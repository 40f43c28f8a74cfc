"""A table of losses: one row for each round, and one column for each expert."""

import numpy as np

from mwuflow.arrays import Floats
from mwuflow.formats.tables.rows import read_rows
from mwuflow.formats.text import load_text

_COUNTERS = {"round", "t", "step", "index", "time", "date", "day", "column1"}


def read_losses(file: str, encoding: str | None = None, sheet: str | None = None) -> Floats:
    """A first column that only counts the rounds, going by its header, is left out."""
    rows = read_rows(load_text(file, encoding, sheet))
    first = rows.table.column_names[:1]
    if rows.layout.header and first and first[0].casefold() in _COUNTERS:
        rows = rows.without(first)
    if rows.table.num_columns < 2 or not len(rows.table):
        cause = "losses need a row for each round, and a column for each of 2 or more experts"
        raise rows.text.error(cause)
    losses, missing = rows.grid()
    if (bad := ~(np.abs(losses) < 1e100) | (False if missing is None else missing)).any():
        name = rows.table.column_names[bad.argmax() // len(rows.table)]
        raise rows.cell_error(int(bad.argmax()), f"needs a loss below 1e100 in size under {name!r}")
    return np.ascontiguousarray(losses.reshape(-1, len(rows.table)).T, float)
