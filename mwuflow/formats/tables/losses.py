"""A table of losses: one row for each round, and one column for each expert."""

import numpy as np

from mwuflow.arrays import Floats
from mwuflow.formats.tables.rows import read_rows
from mwuflow.formats.text import load_text
from mwuflow.network.columns import NotANumber, numeric

_COUNTERS = {"round", "t", "step", "index", "time", "date", "day"}


def read_losses(file: str, encoding: str | None = None, sheet: str | None = None) -> Floats:
    """A first column that only counts the rounds, going by its header, is left out."""
    text = load_text(file, encoding, sheet)
    rows = read_rows(text)
    first = rows.table.column_names[:1]
    counter = rows.layout.header and first and first[0].casefold() in {*_COUNTERS, "column1"}
    columns = []
    for name, column in rows.values(without=first if counter else ()).items():
        try:
            values, missing = numeric(column)
            losses = values.astype(float)
        except NotANumber as bad:
            raise rows.error(
                bad.row, f"has {bad.value!r:.40} under {name!r}: write a number"
            ) from None
        except OverflowError:
            raise text.error(f"a loss under {name!r} is too large: scale the losses down") from None
        bad_rows = ~(np.abs(losses) < 1e100) | (False if missing is None else missing)
        if bad_rows.any():
            raise rows.error(
                int(bad_rows.argmax()), f"needs a loss below 1e100 in size under {name!r}"
            )
        columns.append(losses)
    if len(columns) < 2 or not len(rows.table):
        raise text.error(
            "losses need a row for each round, and a column for each of 2 or more experts"
        )
    return np.column_stack(columns)
