"""Records one at a time: for a table's first lines, for untidy rows, and to find a row's line."""

import csv
import io
import re
from collections.abc import Iterator
from typing import NamedTuple

from mwuflow.formats.text import Text
from mwuflow.network.columns import NUMBER

BLANKS = " "  # as a separator: any run of spaces and tabs
GROUPING = " '’\u00a0\u202f\u2009"  # between thousands, besides a point or a comma
GAPS = ["NA", "N/A", "n/a", "#N/A", "NULL"]  # among numbers; a node may have such a name
MARK = rb"[ \t]*+(?:[#%]|//\s)"  # starts a comment, or a name that looks like one
MAX_ROW_BYTES = 1 << 22

_COMMENTS = re.compile(rb"(?:(?=%s).*+\n|[ \t]*+\n)*+" % MARK)
_MARKED, _NUMBER = re.compile(MARK), re.compile(NUMBER)
_PUNCTUATION = str.maketrans("−", "-", f".,{GROUPING}")

csv.field_size_limit(max(csv.field_size_limit(), MAX_ROW_BYTES))  # it has no limit per reader


class Record(NamedTuple):
    start: int
    end: int  # after its newline
    cells: list[str]
    marked: bool  # it starts like a comment
    multiline: bool  # a quoted cell holds a line end

    @property
    def filled(self) -> list[str]:
        return [cell for cell in self.cells if cell]


def looks_numeric(cell: str) -> bool:
    return _NUMBER.fullmatch(cell.translate(_PUNCTUATION)) is not None


def is_word(cell: str) -> bool:
    """Whether a cell is neither a gap nor an attempt at a number, such as 4O or [2, 3]."""
    return bool(cell) and not (cell in GAPS or cell[0] in "[0123456789" or looks_numeric(cell))


def after_comments(data: bytes) -> int:
    match = _COMMENTS.match(data)
    return match.end() if match else 0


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

    try:
        for cells in csv.reader(lines(), delimiter=separator, skipinitialspace=True):
            if blanks and "#" in cells[2:] and b'"#"' not in text.data[start:end]:
                del cells[cells.index("#", 2) :]
            if any(trimmed := [cell.rstrip("\0").strip() for cell in cells]):
                yield Record(start, end, trimmed, marked, "\n" in "".join(cells))
            start = end
    except csv.Error:
        cause = f"a cell is longer than {MAX_ROW_BYTES:,} bytes: close its quote, or shorten it"
        raise text.error(cause, start) from None
