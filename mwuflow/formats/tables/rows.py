"""Any table in a text, as named columns whose rows know their lines."""

import csv
import re
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import islice
from typing import Any

import pyarrow as pa
import pyarrow.compute as pc

from mwuflow.errors import InputError
from mwuflow.formats.tables.layout import Layout, find_layout
from mwuflow.formats.tables.numerals import GAPS, is_word, looks_numeric, replaced, typed
from mwuflow.formats.tables.split import (
    BLANKS,
    Record,
    long_cells,
    plain_columns,
    records,
    squeezed,
)
from mwuflow.formats.text import Text
from mwuflow.network.columns import Column, Entries, LazyColumns, NotANumber, NumericColumn, numeric
from mwuflow.network.end_names import role
from mwuflow.network.table import RowError

_BATCH_CELLS = 1 << 18


@dataclass(frozen=True, eq=False, repr=False)
class Rows:
    text: Text
    layout: Layout
    table: Any  # Arrow columns of text, null where empty; `column1` and so on if unnamed
    skipped: int = 0  # rows that were taken off the top

    def records(self) -> Iterator[Record]:
        """This splits the text again, so it is for errors and rare files only."""
        with long_cells():
            yield from islice(_checked_rows(self.text, self.layout), self.skipped, None)

    def line(self, row: int) -> int:
        found = next(islice(self.records(), row, None), None)
        return self.text.line_at(found.start if found else self.layout.start)

    def error(self, row: int, complaint: str) -> InputError:
        return InputError(f"this row {complaint}", self.text.file, self.line(row))

    def header_error(self, cause: str) -> InputError:
        return self.text.error(cause, self.layout.start)

    def columns(self) -> LazyColumns:
        return LazyColumns(len(self.table), dict.fromkeys(self.table.column_names), self._gather)

    def _gather(self, name: str) -> Entries:
        return Entries(None, self._typed(self.table[name], self.error))

    def _typed(self, cells: Any, error: RowError) -> Column:
        return typed(cells, self.layout.separator, self.text.number_cells, error)

    def grid(self, gap: str | None = None) -> NumericColumn:
        """All cells as numbers, column after column. `-` is empty, and NA is read as `gap`."""
        cells = pa.chunked_array([c for column in self.table for c in column.chunks], pa.string())
        cells = replaced(cells, pc.equal(cells, "-"), None)
        cells = replaced(cells, pc.is_in(cells, pa.array(GAPS)), gap)
        try:
            return numeric(self._typed(cells, self.cell_error))
        except NotANumber as bad:
            raise self.cell_error(bad.row, f"has {bad.value!r:.40}: write a number") from None
        except OverflowError:
            raise self.text.error(
                "fractions are mixed with integers past 1e308: round them"
            ) from None

    def cell_error(self, cell: int, complaint: str) -> InputError:
        return self.error(cell % len(self.table), complaint)

    def without(self, names: Sequence[str]) -> "Rows":
        return replace(self, table=self.table.drop_columns(list(names)))

    def split_top(self) -> tuple[list[str], "Rows"]:
        """The header or else the first row, which in a matrix holds names, and the rows below."""
        if self.layout.header:
            return self.table.column_names, self
        top = [cells[0].as_py() or "" for cells in self.table.columns]
        return top, replace(self, table=self.table.slice(1), skipped=1)


@long_cells()
def read_rows(text: Text, wanted: Sequence[str] | None = None, prefer_blanks: bool = False) -> Rows:
    """A row that holds the `wanted` names is the header. `prefer_blanks` is for edge lists."""
    layout = find_layout(text, wanted, prefer_blanks)
    header = layout.header or [""] * layout.width
    uses, named = Counter(header), {}
    for place, (name, cells) in enumerate(zip(header, _columns(text, layout), strict=True), 1):
        if name:
            named[name if uses[name] == 1 else f"{name} ({place})"] = cells
        elif cells.null_count < len(cells):
            named[f"column{place}"] = cells
    return Rows(text, layout, pa.table(named))


def read_node_rows(text: Text, width: int) -> Rows:
    """For rows of a node and numbers: a first row of `width` words or more can only be a header."""
    rows = read_rows(text)
    top = [cell for cell in rows.split_top()[0] if cell]
    if not rows.layout.header and len(top) >= width and all(map(is_word, top)):
        return read_rows(text, top[:2])
    return rows


def _columns(text: Text, layout: Layout) -> list[Any]:
    body, separator, width = text.data[layout.body :], layout.separator, layout.width
    columns = plain_columns(body, separator, max(width, len(layout.model)))
    if columns is None and b'"' not in body:
        columns = plain_columns(squeezed(body, separator), separator, width)
    if columns and all(cells.null_count == len(cells) for cells in columns[width:]):
        return columns[:width]
    cells = (cell or None for row in _checked_rows(text, layout) for cell in row.cells[:width])
    batches = iter(lambda: list(islice(cells, _BATCH_CELLS)), [])
    flat = pa.chunked_array((pa.array(batch, pa.string()) for batch in batches), pa.string())
    return [flat[place::width] for place in range(width)]


def _checked_rows(text: Text, layout: Layout) -> Iterator[Record]:
    names = None
    for row in records(text, layout.body, layout.separator):
        if row.marked and not layout.may_be_row(row):
            continue
        if row.marked and (names := names or _Names(text, layout)).is_comment(row):
            continue
        if row.multiline and not row.marked:
            _check_quotes(text, layout.separator, row)
        if len(row.cells) < layout.width or any(row.cells[layout.width :]):
            raise _uneven(text, layout, row)
        yield row


class _Names:
    """The names in the first two columns, which may show what a line like `#a,b,3` is."""

    def __init__(self, text: Text, layout: Layout) -> None:
        rows = (row for row in records(text, layout.body, layout.separator) if not row.marked)
        self.text, self.known = text, {cell for row in rows for cell in row.cells[:2]}
        self.has_hashtags = any(re.match(r"#[^\W\d]", name) for name in self.known)
        # In a list, `#a b 3` is commented out. In a spreadsheet, `#8` may be a pipe's number.
        is_edge = not layout.header or role(layout.header[0]) is not None
        self.is_list = layout.separator == BLANKS or (layout.separator == "\t" and is_edge)

    def is_comment(self, row: Record) -> bool:
        name, bare = row.cells[0], row.cells[0].lstrip("#%/ ")
        if name in self.known:
            return False
        if name.lstrip("#%/").startswith(" ") or (self.is_list and not self.has_hashtags):
            prose = self.known.isdisjoint(row.cells) and not any(map(looks_numeric, row.cells))
            if prose or bare in self.known:  # the second is a row that was commented out
                return True
        elif self.has_hashtags and bare not in self.known:
            return False
        cause = "this line could be a comment or a row: delete it if it is a comment, "
        raise self.text.error(f"{cause}or put double quotes round {name!r:.40}", row.start)


def _check_quotes(text: Text, separator: str, row: Record) -> None:
    """An open quote would swallow the rows after it in silence."""
    lines = text.data[row.start : row.end].decode().split("\n")[:-1]
    rows = csv.reader(
        map(str.strip, lines), delimiter=separator, skipinitialspace=True, strict=True
    )
    try:
        list(rows)
    except csv.Error:
        cause = 'a quote is not closed: end the cell with ", or remove it'
        raise text.error(cause, row.start) from None
    amounts = [place for place, cell in enumerate(row.cells) if looks_numeric(cell)]
    inner = (line for cell in row.cells for line in cell.split("\n")[1:])
    for cells in (line.split(separator) for line in inner if amounts):
        if len(cells) == len(row.cells) and all(looks_numeric(cells[place]) for place in amounts):
            cause = "this row opens a quote that swallows the next rows: close or remove it"
            raise text.error(cause, row.start)


def _uneven(text: Text, layout: Layout, row: Record) -> Exception:
    advice = "fill it in, or fetch the file again if it was cut short"
    if len(row.cells) > layout.width:
        advice = "quote a value that holds the separator, or name each column in the header"
    if layout.header is None:
        advice += ". Start a title with '# ', and give an adjacency list the extension .adjlist"
    shown = text.rest_of_line(row.start)[:60]
    cause = f"expected {layout.width} fields but found {len(row.cells)} in {shown!r}"
    return text.error(f"{cause}: {advice}", row.start)
