"""The rows under the header as columns of text: all at once if they are tidy, or one by one."""

import csv
import re
from collections.abc import Iterator
from functools import reduce
from itertools import islice
from typing import Any

import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.csv

from mwuflow.formats.tables.layout import Layout
from mwuflow.formats.tables.syntax import (
    BLANKS,
    MARK,
    MAX_ROW_BYTES,
    Record,
    looks_numeric,
    records,
)
from mwuflow.formats.text import Text

_BATCH_CELLS = 1 << 18
_MARKED, _LATER_MARKED = re.compile(MARK), re.compile(b"\n" + MARK)


def split_body(text: Text, layout: Layout) -> list[Any]:
    """Columns of trimmed text, with null for an empty cell."""
    columns = _tidy_columns(text.data, layout.body, layout)
    if columns is None and text.data.find(b'"', layout.body) < 0:
        columns = _tidy_columns(_squeezed(text.data[layout.body :], layout.separator), 0, layout)
    if columns is not None:
        return columns
    cells = (cell or None for row in body_rows(text, layout) for cell in row.cells[: layout.width])
    batches = iter(lambda: list(islice(cells, _BATCH_CELLS)), [])
    flat = pa.chunked_array((pa.array(batch, pa.string()) for batch in batches), pa.string())
    return [flat[place :: layout.width] for place in range(layout.width)]


def _tidy_columns(data: bytes, start: int, layout: Layout) -> list[Any] | None:
    """What `body_rows` would give, many times faster; None if any row needs a closer look."""
    separator, blanks = layout.separator.encode(), layout.separator == BLANKS

    def holds(*pieces: bytes) -> bool:
        return any(data.find(piece, start) >= 0 for piece in pieces)

    quoted, marks = holds(b'"'), holds(b"#", b"%", b"/")
    if marks and (_MARKED.match(data, start) or _LATER_MARKED.search(data, start)):
        return None
    if blanks and (holds(b"\t") or (marks and holds(b" # "))):
        return None
    if quoted and not blanks and holds(b' "') and holds(separator + b' "', b'  "', b'\n "'):
        return None
    names = list(map(str, range(max(layout.width, len(layout.model)))))
    try:
        columns = pyarrow.csv.read_csv(
            pa.BufferReader(pa.py_buffer(data)[start:]),
            pyarrow.csv.ReadOptions(
                use_threads=False, block_size=MAX_ROW_BYTES, column_names=names
            ),
            pyarrow.csv.ParseOptions(delimiter=layout.separator, newlines_in_values=quoted),
            pyarrow.csv.ConvertOptions(
                column_types=dict.fromkeys(names, pa.string()),
                null_values=[""],
                strings_can_be_null=True,
                check_utf8=False,
            ),
        ).columns
    except pa.ArrowInvalid:
        return None
    if quoted and any(pc.any(pc.match_substring(cells, "\n")).as_py() for cells in columns):
        return None
    if holds(*{b" ", b"\t", b"\0"} - {b"" if quoted else separator}) or not data.isascii():
        columns = list(map(_trimmed, columns))
    columns, extra = columns[: layout.width], columns[layout.width :]
    if any(cells.null_count < len(cells) for cells in extra):
        return None
    if not (any if blanks else all)(cells.null_count for cells in columns):
        return columns
    filled = reduce(pc.or_, map(pc.is_valid, columns))
    return None if blanks else [cells.filter(filled) for cells in columns]


def _squeezed(rows: bytes, separator: str) -> bytes:
    """Rows that hold no quotes, without plain comments and blanks that only align."""
    if separator != BLANKS:
        lone = rb"(?=%s)[^%s\n]*+| ++" % (MARK, re.escape(separator.encode()))
        return re.sub(rb"\n(?:%s)(?=\n)" % lone, b"\n", b"\n" + rows)
    rows = b"\n" + rows.replace(b"\t", b" ")
    while b"  " in rows:
        rows = rows.replace(b"  ", b" ")
    rows = rows.replace(b"\n ", b"\n").replace(b" \n", b"\n")
    return (
        re.sub(rb"\n[#%]++(?: .*+)?(?=\n)", b"\n", rows) if b"#" in rows or b"%" in rows else rows
    )


def _trimmed(column: Any) -> Any:
    column = pc.utf8_trim_whitespace(pc.ascii_rtrim(column, "\0"))  # fixed-width exports pad so
    empty = pc.equal(column, "")
    return pc.if_else(empty, None, column) if pc.any(empty).as_py() else column


def body_rows(text: Text, layout: Layout) -> Iterator[Record]:
    """Every row, checked."""
    width, names = layout.width, None
    for row in records(text, layout.body, layout.separator):
        if row.marked:
            tagged = layout.separator != BLANKS and re.match(r"#\w", row.cells[0])
            if not (layout.fits(row) or (tagged and len(row.filled) > 1)):
                continue
            names = names or _Names(text, layout)
            if names.is_comment(row):
                continue
        elif row.multiline:
            _check_quotes(text, layout.separator, row)
        if len(row.cells) < width or any(row.cells[width:]):
            raise _uneven(text, layout, row)
        yield row


class _Names:
    """The names in the first two columns, which may show what a line like `#a,b,3` is."""

    def __init__(self, text: Text, layout: Layout) -> None:
        rows = (row for row in records(text, layout.body, layout.separator) if not row.marked)
        self.text, self.known = text, {cell for row in rows for cell in row.cells[:2]}
        self.has_hashtags = any(re.match(r"#[^\W\d]", name) for name in self.known)

    def is_comment(self, row: Record) -> bool:
        name, bare = row.cells[0], row.cells[0].lstrip("#%/ ")
        if name in self.known:
            return False
        if name.lstrip("#%/").startswith(" "):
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
    try:
        list(
            csv.reader(
                map(str.strip, lines), delimiter=separator, skipinitialspace=True, strict=True
            )
        )
    except csv.Error:
        raise text.error(
            'a quote is not closed: end the cell with ", or remove it', row.start
        ) from None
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
        advice += (
            ". Start a title with '# '. If this is an adjacency list, convert it with "
            "networkx.write_edgelist(networkx.read_adjlist(FILE, create_using=networkx.DiGraph), "
            "'edges.txt')"
        )
    shown = text.rest_of_line(row.start)[:60]
    cause = f"expected {layout.width} fields but found {len(row.cells)} in {shown!r}"
    return text.error(f"{cause}: {advice}", row.start)
