"""Any table in a text, as named columns whose rows know their lines."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import islice
from typing import Any

import pyarrow as pa

from mwuflow.errors import InputError
from mwuflow.formats.tables.body import body_rows, split_body
from mwuflow.formats.tables.layout import Layout, find_layout
from mwuflow.formats.tables.text_column import TextColumn
from mwuflow.formats.text import Text


@dataclass(frozen=True, eq=False, repr=False)
class Places:
    """Finds a row's line, without keeping the cells."""

    text: Text
    layout: Layout
    skipped: int = 0

    def line(self, row: int) -> int:
        found = next(islice(body_rows(self.text, self.layout), row + self.skipped, None), None)
        return self.text.line_at(found.start if found else self.layout.start)


@dataclass(frozen=True, eq=False, repr=False)
class Rows(Places):
    table: Any = None  # Arrow columns of text, null where empty; `column1` and so on if unnamed

    def error(self, row: int, complaint: str) -> InputError:
        return InputError(f"this row {complaint}", self.text.file, self.line(row))

    def values(self, without: Sequence[str]) -> dict[str, TextColumn]:
        """The columns other than those that name nodes, ready to be read as numbers."""
        line = Places(self.text, self.layout, self.skipped).line
        return {
            name: TextColumn(self.table[name], self.text.file, line, self.layout.separator)
            for name in self.table.column_names
            if name not in without
        }

    def split_top(self) -> tuple[list[str], "Rows"]:
        """The header or else the first row, which in a matrix holds names, and the rows below."""
        if self.layout.header:
            return self.table.column_names, self
        top = [cells[0].as_py() or "" for cells in self.table.columns]
        return top, replace(self, table=self.table.slice(1), skipped=1)


def read_rows(text: Text, wanted: Sequence[str] | None = None, prefer_blanks: bool = False) -> Rows:
    """A row that holds the `wanted` names is the header. `prefer_blanks` is for edge lists."""
    layout = find_layout(text, wanted, prefer_blanks)
    header = layout.header or [""] * layout.width
    uses, named = Counter(header), {}
    for place, (name, cells) in enumerate(zip(header, split_body(text, layout), strict=True), 1):
        if name:
            named[name if uses[name] == 1 else f"{name} ({place})"] = cells
        elif cells.null_count < len(cells):
            named[f"column{place}"] = cells
    return Rows(text, layout, table=pa.table(named))
