"""Splitting a text into cells: by Arrow if every line is a plain row, or else by the csv module."""

import csv
import io
import re
from collections.abc import Iterator
from contextlib import contextmanager
from functools import reduce
from typing import Any, NamedTuple

import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.csv

from mwuflow.formats.text import MAX_BYTES, Text

BLANKS = " "  # as a separator: any run of spaces and tabs

_MARK = rb"[ \t]*+(?:[#%]|//\s)"  # starts a comment, or a name that looks like one
_COMMENTS = re.compile(rb"(?:(?=%s).*+\n|[ \t]*+\n)*+" % _MARK)
_MARKED, _LATER_MARKED = re.compile(_MARK), re.compile(b"\n" + _MARK)
_BLOCK_BYTES = 1 << 22


class Record(NamedTuple):
    start: int
    end: int  # after its newline
    cells: list[str]
    marked: bool  # it starts like a comment
    multiline: bool  # a quoted cell holds a line end

    @property
    def filled(self) -> list[str]:
        return [cell for cell in self.cells if cell]


def after_comments(data: bytes) -> int:
    match = _COMMENTS.match(data)
    return match.end() if match else 0


@contextmanager
def long_cells() -> Iterator[None]:
    """The csv module stops at 128 KiB, and has one such limit for the whole process."""
    limit = csv.field_size_limit(MAX_BYTES)
    try:
        yield
    finally:
        if limit != MAX_BYTES:  # otherwise another block has the real one to put back
            csv.field_size_limit(limit)


def records(text: Text, start: int, separator: str) -> Iterator[Record]:
    """The records from `start` on that hold anything, with their cells trimmed and unquoted."""
    stream, marked, blanks = io.BytesIO(text.data), False, separator == BLANKS
    end = stream.seek(start)

    def lines() -> Iterator[str]:
        nonlocal end, marked
        for line in stream:
            if end == start:
                marked = _MARKED.match(line) is not None
            end += len(line)
            yield (line.replace(b"\t", b" ").strip() + b"\n" if blanks else line).decode()
            if marked and start < end:  # the reader wants more, but a comment opens no quote
                yield '"'

    for cells in csv.reader(lines(), delimiter=separator, skipinitialspace=True):
        if blanks and "#" in cells[2:] and b'"#"' not in text.data[start:end]:
            del cells[cells.index("#", 2) :]
        if any(trimmed := [cell.rstrip("\0").strip() for cell in cells]):
            yield Record(start, end, trimmed, marked, "\n" in "".join(cells))
        start = end


def plain_columns(data: bytes, separator: str, width: int) -> list[Any] | None:
    """What `records` would give, many times faster; None if any line needs a closer look."""
    mark, blanks, quoted = separator.encode(), separator == BLANKS, b'"' in data

    def holds(*pieces: bytes) -> bool:
        return any(piece in data for piece in pieces)

    marks = holds(b"#", b"%", b"/")
    if marks and (_MARKED.match(data) or _LATER_MARKED.search(data)):
        return None
    if blanks and (holds(b"\t") or (marks and holds(b" # "))):
        return None
    if quoted and not blanks and holds(b' "') and holds(mark + b' "', b'  "', b'\n "'):
        return None
    names = list(map(str, range(width)))
    try:
        columns = pyarrow.csv.read_csv(
            pa.BufferReader(data),
            pyarrow.csv.ReadOptions(use_threads=False, block_size=_BLOCK_BYTES, column_names=names),
            pyarrow.csv.ParseOptions(delimiter=separator, newlines_in_values=quoted),
            pyarrow.csv.ConvertOptions(column_types=dict.fromkeys(names, pa.string())),
        ).columns
    except pa.ArrowInvalid:
        return None
    if quoted and any(pc.any(pc.match_substring(cells, "\n")).as_py() for cells in columns):
        return None
    if holds(*{b" ", b"\t", b"\0"} - {b"" if quoted else mark}) or not data.isascii():
        # Fixed-width exports pad with zero bytes.
        columns = [pc.utf8_trim_whitespace(pc.ascii_rtrim(cells, "\0")) for cells in columns]
    columns = list(map(_with_nulls, columns))
    if not (any if blanks else all)(cells.null_count for cells in columns):
        return columns
    filled = reduce(pc.or_, map(pc.is_valid, columns))
    return None if blanks else [cells.filter(filled) for cells in columns]


def _with_nulls(cells: Any) -> Any:
    empty = pc.equal(cells, "")
    return pc.if_else(empty, None, cells) if pc.any(empty).as_py() else cells


def squeezed(rows: bytes, separator: str) -> bytes:
    """Rows that hold no quotes, without plain comments and blanks that only align."""
    if separator != BLANKS:
        lone = rb"(?=%s)[^%s\n]*+| ++" % (_MARK, re.escape(separator.encode()))
        return re.sub(rb"\n(?:%s)(?=\n)" % lone, b"\n", b"\n" + rows)
    rows = b"\n" + rows.replace(b"\t", b" ")
    while b"  " in rows:
        rows = rows.replace(b"  ", b" ")
    rows = rows.replace(b"\n ", b"\n").replace(b" \n", b"\n")
    return re.sub(rb"\n[#%]++(?: .*+)?(?=\n)", b"\n", rows)
