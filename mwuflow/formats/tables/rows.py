"""Any table in a text, as named columns whose rows know their lines."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import pyarrow as pa

from mwuflow.errors import InputError
from mwuflow.formats.tables.body import Body, split_body
from mwuflow.formats.tables.layout import find_layout
from mwuflow.formats.tables.syntax import BLANKS
from mwuflow.formats.tables.text_column import TextColumn
from mwuflow.formats.text import Text


@dataclass(frozen=True, eq=False, repr=False)
class Rows:
    table: Any  # Arrow columns of text, null where empty; `column1` and so on if unnamed
    has_header: bool
    first_line: int  # of the header, or else of the first row
    body: Body

    def line(self, row: int) -> int:
        return self.body.line(row)

    def error(self, row: int, complaint: str) -> InputError:
        return InputError(f"this row {complaint}", self.body.text.file, self.line(row))

    def values(self, without: Sequence[str]) -> dict[str, TextColumn]:
        """The columns other than those that name nodes, ready to be read as numbers."""
        table = self.table.drop_columns(list(without))
        columns, file = table.columns, self.body.text.file
        favours_point = self.body.separator in (",", BLANKS)
        return {
            name: TextColumn(cells, file, self.body.line, columns, favours_point)
            for name, cells in zip(table.column_names, columns, strict=True)
        }


def read_rows(text: Text, wanted: Sequence[str] | None = None, prefer_blanks: bool = False) -> Rows:
    """A row that holds the `wanted` names is the header. `prefer_blanks` is for edge lists."""
    layout = find_layout(text, wanted, prefer_blanks)
    header = layout.header or [""] * layout.width
    columns, body = split_body(text, layout)
    uses, named = Counter(header), {}
    for place, (name, cells) in enumerate(zip(header, columns, strict=True), 1):
        if name:
            named[name if uses[name] == 1 else f"{name} ({place})"] = cells
        elif cells.null_count < len(cells):
            named[f"column{place}"] = cells
    return Rows(pa.table(named), layout.header is not None, text.line_at(layout.start), body)
