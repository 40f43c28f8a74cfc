"""The rows under the header, split into columns of text by pyarrow."""

import re
from collections.abc import Iterator
from itertools import islice
from typing import Any, NamedTuple

import pyarrow as pa
import pyarrow.compute as pc
from pyarrow import csv

from mwuflow.formats.tables.layout import Layout
from mwuflow.formats.tables.syntax import BLANKS, QUOTED, record_pattern, records
from mwuflow.formats.text import Text

_BLOCK_BYTES = 1 << 22  # also the longest row


class Body(NamedTuple):
    """Rows from `start` on. Tidying empties lines but keeps them, so line numbers stay true."""

    text: Text
    start: int
    separator: str

    def holds(self, piece: bytes) -> bool:
        return self.text.data.find(piece, self.start) >= 0

    def row_offsets(self) -> Iterator[int]:
        found = record_pattern(self.separator).finditer(self.text.data, self.start)
        return (match.start() for match in found if match[0] != b"\n")

    def line(self, row: int) -> int:
        return self.text.line_at(next(islice(self.row_offsets(), row, None), self.start))


def split_body(text: Text, layout: Layout) -> tuple[list[Any], Body]:
    """Columns of trimmed text, with null for an empty cell."""
    body = Body(text, layout.body, layout.separator)
    # Tidying costs more than parsing, and files that programs write seldom need it.
    columns = None if _looks_untidy(body) else _parse(body, layout.width)
    if columns is None or _has_suspect_gaps(columns, body):
        body = _tidied(body)
        columns = _parse(body, layout.width)
    if columns is None:
        body = _without_trailing_separators(body, layout.width)
        columns = _parse(body, layout.width)
    if body.holds(b'"') and (columns is None or any(map(_spans_lines, columns))):
        _check_quotes(body)
    if columns is None:
        raise _uneven_row(body, layout.width)
    return columns, body


def _looks_untidy(body: Body) -> bool:
    if body.holds(b"#") or body.holds(b"%"):
        return True
    if body.separator == BLANKS:
        return body.holds(b"\t")
    return body.holds(b'"') and body.holds(b' "')


def _has_suspect_gaps(columns: list[Any], body: Body) -> bool:
    return (any if body.separator == BLANKS else all)(column.null_count for column in columns)


def _parse(body: Body, width: int) -> list[Any] | None:
    """None if the rows are not all of this width."""
    names = list(map(str, range(width)))
    if body.start == len(body.text.data):
        return [pa.chunked_array([], pa.string())] * width
    quoted = body.holds(b'"')
    try:
        table = csv.read_csv(
            pa.BufferReader(pa.py_buffer(body.text.data)[body.start :]),
            csv.ReadOptions(column_names=names, block_size=_BLOCK_BYTES, use_threads=False),
            csv.ParseOptions(delimiter=body.separator, newlines_in_values=quoted),
            csv.ConvertOptions(
                column_types=dict.fromkeys(names, pa.string()),
                null_values=[""],
                strings_can_be_null=True,
                check_utf8=False,
            ),
        )
    except pa.ArrowInvalid:
        return None
    blanks = {b" ", b"\t", b"\0"} - (set() if quoted else {body.separator.encode()})
    padded = any(map(body.holds, blanks)) or not body.text.data.isascii()
    return list(map(_trimmed, table.columns)) if padded else table.columns


def _trimmed(column: Any) -> Any:
    column = pc.utf8_trim_whitespace(pc.ascii_rtrim(column, "\0"))  # fixed-width exports pad so
    empty = pc.equal(column, "")
    return pc.if_else(empty, None, column) if pc.any(empty).as_py() else column


def _tidied(body: Body) -> Body:
    """Without comments, empty rows, and blanks that only align."""
    rows = b"\n" + body.text.data[body.start :]
    mark = re.escape(body.separator.encode())
    if body.separator == BLANKS:
        rows = rows.replace(b"\t", b" ")
        if b'"' in rows:
            rows = re.sub(rb'((?<=\s)"[^"\n]*+")|( ) +', rb"\1\2", rows)
        while b'"' not in rows and b"  " in rows:
            rows = rows.replace(b"  ", b" ")
        rows = rows.replace(b"\n ", b"\n").replace(b" \n", b"\n")
    elif b' "' in rows:
        rows = re.sub(rb"(?<=[%s\n]) *+(%s)" % (mark, QUOTED), rb"\1", rows)
    if b"#" in rows or b"%" in rows:
        rows = _without_comments(rows, body)
    return _replaced(body, re.sub(rb'\n(?:[ \t%s]|"")++(?=\n)' % mark, b"\n", rows)[1:])


def _without_comments(rows: bytes, body: Body) -> bytes:
    mark = re.escape(body.separator.encode())
    rows = re.sub(rb"\n *+[#%%]++(?:[ \t].*+|[^%s\n]*+(?=\n))" % mark, b"\n", rows)
    if body.separator == BLANKS and b" # " in rows:
        rows = re.sub(rb'( "[^"\n]*+"|\n"[^"\n]*+")| # .*+', rb"\1", rows)
    if re.search(rb"\n[^%s\n]++%s#\w" % (mark, mark), rows):
        return rows  # some heads are hashtags, so tails may be too
    if body.separator in (BLANKS, "\t"):
        return re.sub(rb"\n[#%].*+", b"\n", rows)
    if doubtful := re.search(rb"\n#", rows):
        raise _replaced(body, rows[1:]).text.error(
            "this line could be a comment or a row: "
            "put a space after the # of a comment, or double quotes round a name",
            body.start + doubtful.start(),
        )
    return rows


def _without_trailing_separators(body: Body, width: int) -> Body:
    """Rows of `width` cells, where they end in separators that the header lacks."""
    mark = re.escape(body.separator.encode())
    cell = rb"(?:%s)?+[^%s\n]*+" % (QUOTED, mark)
    row = rb"(?m)^(%s(?:%s%s){%d})[ %s]++$" % (cell, mark, cell, width - 1, mark)
    return _replaced(body, re.sub(row, rb"\1", body.text.data[body.start :]))


def _replaced(body: Body, rows: bytes) -> Body:
    return body._replace(text=Text(body.text.file, body.text.data[: body.start] + rows))


def _spans_lines(column: Any) -> bool:
    return bool(pc.any(pc.match_substring(column, "\n")).as_py())


def _check_quotes(body: Body) -> None:
    """An open quote would swallow the rows after it in silence."""
    record, at = record_pattern(body.separator, strict=True), body.start
    while match := record.match(body.text.data, at):
        at = match.end()
    if at < len(body.text.data):
        raise body.text.error('a quote is not closed: end the cell with ", or remove it', at)


def _uneven_row(body: Body, width: int) -> Exception:
    for row in records(body.text.data, body.start, body.separator):
        if len(row.cells) != width and row.end > row.start + 1:
            advice = (
                "fill it in, or fetch the file again if it was cut short"
                if len(row.cells) < width
                else "put double quotes round a value that holds the separator"
            )
            shown = body.text.rest_of_line(row.start)[:60]
            cause = f"expected {width} fields but found {len(row.cells)} in {shown!r}"
            return body.text.error(f"{cause}: {advice}", row.start)
    return body.text.error(f"a row is longer than {_BLOCK_BYTES:,} bytes: shorten or remove it")
