"""Records and cells, one at a time: for a table's first lines, and for finding a row's line."""

import re
from collections.abc import Iterator
from typing import NamedTuple

BLANKS = " "  # as a separator: any run of spaces and tabs
QUOTED = rb'"(?:[^"]++|"")*+"'

_NUMBER = re.compile(r"[+\-−]?(?:[.,]?[0-9][0-9.,'’\s]*+(?:e[+-]?[0-9]+)?|inf|infinity)", re.I)


class Record(NamedTuple):
    start: int
    end: int  # after its newline
    cells: list[str]

    @property
    def filled(self) -> list[str]:
        return [cell for cell in self.cells if cell]


def looks_numeric(cell: str) -> bool:
    return _NUMBER.fullmatch(cell) is not None


def record_pattern(separator: str, strict: bool = False) -> re.Pattern[bytes]:
    """One record. If `strict`, a quote that opens a cell must also close it."""
    mark = re.escape(separator.encode())
    form = rb'(?:%s ?|(?!")[^%s\n]*+)' if strict else rb"(?:%s)?+[^%s\n]*+"
    cell = form % (QUOTED, mark)
    return re.compile(rb"%s(?:%s%s)*+\n" % (cell, mark, cell))


def records(data: bytes, start: int, separator: str) -> Iterator[Record]:
    """The records from `start` on, with their cells trimmed and unquoted."""
    if separator == BLANKS:
        cell = re.compile(rb"[ \t]*+(%s)?+([^ \t\n]*+)[ \t]*+(?:# .*+)?(\n?)" % QUOTED)
    else:
        mark = re.escape(separator.encode())
        cell = re.compile(rb" *+(%s)?+([^%s\n]*+)(?:%s|(\n))" % (QUOTED, mark, mark))
    cells = []
    for match in cell.finditer(data, start):
        quoted, bare, newline = match.groups(b"")
        cells.append((quoted[1:-1].replace(b'""', b'"') + bare).decode().strip())
        if newline:
            yield Record(start, match.end(), cells)
            start, cells = match.end(), []
