"""What a table's first lines show: its comments, separator, title and header."""

import re
from collections import Counter
from collections.abc import Sequence
from itertools import compress, islice
from typing import NamedTuple

from mwuflow.formats.tables.syntax import BLANKS, Record, looks_numeric, records
from mwuflow.formats.text import Text
from mwuflow.network.end_names import named_ends, names_an_amount, usual_ends

MAX_COLUMNS = 10_000

_SEPARATORS = "\t;,|"  # a comma comes late, as it is also found in names and numbers
_SAMPLE_ROWS = 100
_SAMPLE_BYTES = 1 << 18
_COMMENTS = re.compile(rb'(?:[ \t]*+(?:[#%].*+|//.*+|"?sep=.*+)?\n)*+')
_NODE_LIKE = {"u", "v", "source", "sink"}  # column names that are also common names of nodes


class Layout(NamedTuple):
    separator: str
    header: list[str] | None
    start: int  # of the header, or else of the first row
    body: int  # of the first row
    width: int


def find_layout(text: Text, wanted: Sequence[str] | None, prefer_blanks: bool) -> Layout:
    start = after_comments(text.data)
    opening = text.data[: text.data.find(b"\n", start + _SAMPLE_BYTES) + 1 or None]
    samples = {mark: _sample(opening, start, mark) for mark in _SEPARATORS + BLANKS}
    separator = _separator(samples, prefer_blanks)
    rows = samples[separator]
    if any(len(row.cells) > MAX_COLUMNS for row in rows):
        raise text.error(f"a table may have {MAX_COLUMNS:,} columns: put each edge on a line")
    rows = [row for row in rows if len(row.filled) > 1] or rows
    if not rows:
        raise text.error("there are no rows, only comments or empty cells: check the export")
    commented = _commented_header(text, start, rows[0], separator, wanted)
    if commented and commented.cells == rows[0].cells:
        commented = None  # the comment only repeats the header
    header = _header(text, rows, wanted, settled=commented is not None) or commented
    if header:
        return Layout(separator, header.cells, header.start, header.end, len(header.cells))
    first = _first_row(samples[separator], rows)
    return Layout(
        separator,
        None,
        first.start,
        _with_marked_rows(text, start, first, separator),
        len(first.cells),
    )


def after_comments(data: bytes) -> int:
    match = _COMMENTS.match(data)
    return match.end() if match else 0


def _sample(opening: bytes, start: int, separator: str) -> list[Record]:
    rows = (row for row in records(opening, start, separator) if any(row.cells))
    plain = (row for row in rows if not opening.startswith((b"# ", b"% "), row.start))
    return list(islice(plain, _SAMPLE_ROWS))


def _separator(samples: dict[str, list[Record]], prefer_blanks: bool) -> str:
    def fit(mark: str) -> tuple[int, int]:
        widths = [len(row.cells) for row in samples[mark]]
        late = widths[len(widths) // 2 :]  # past any title
        if 2 * late.count(1) > len(late) or not late:
            return 0, 0
        width, count = Counter(width for width in widths if width > 1).most_common(1)[0]
        return count, min(width, 3)

    best = max(_SEPARATORS, key=fit)
    if not fit(best)[0]:
        return BLANKS
    words = samples[BLANKS][len(samples[BLANKS]) // 2 :]
    if prefer_blanks and words and all(map(_is_weighted_edge, words)):
        # Decimal commas, and tabs that only align, are no separators.
        width = len(words[0].cells)
        aligned = all(len(row.cells) == width for row in words)
        if aligned and (fit(best)[0] < fit(BLANKS)[0] or len(samples[best][-1].filled) < width):
            return BLANKS
    return best


def _is_weighted_edge(row: Record) -> bool:
    ends, amounts = row.cells[:2], row.cells[2:]
    punctuated = any(mark in end for end in ends for mark in ",;|")
    return bool(amounts) and not punctuated and all(map(looks_numeric, amounts))


def _known_ends(cells: list[str], wanted: Sequence[str] | None) -> Sequence[str] | None:
    named = named_ends(cells, wanted) if wanted else None
    if named and not any(map(looks_numeric, named)):
        return named
    return next(iter(usual_ends(cells)), None)


def _commented_header(
    text: Text, start: int, first: Record, separator: str, wanted: Sequence[str] | None
) -> Record | None:
    """A last comment such as `# source target capacity`, as SNAP and numpy write."""
    comments = text.data[:start].rstrip()
    offset = comments.rfind(b"\n") + 1
    line = comments[offset:].lstrip(b"#% \t") + b"\n"
    for mark in separator, BLANKS:
        cells = next(records(line, 0, mark)).cells
        if len(cells) == len(first.cells) and _known_ends(cells, wanted):
            return Record(offset, start, cells)
    return None


def _header(
    text: Text, rows: list[Record], wanted: Sequence[str] | None, settled: bool
) -> Record | None:
    """The row that names the columns. What is above it is a title."""
    guess = None
    for at, row in enumerate(rows):
        below = rows[at + 1 :]
        ends = _known_ends(row.cells, wanted)
        nodes = {cell for other in below if other.cells != row.cells for cell in other.cells[:2]}
        recurs = not nodes.isdisjoint(ends or row.cells[:2])
        has_number = any(map(looks_numeric, row.cells))
        if ends and not settled:
            node_like = _NODE_LIKE.issuperset(ends)
            if has_number and (recurs or node_like):
                break
            if recurs and len(row.cells) == 2 and (node_like or ends[0][-1].isdigit()):
                raise text.error(
                    f"{' '.join(ends)!r} could be a header or an edge: "
                    "start the line with '# ' if it is a header, or put 'from' and 'to' above it",
                    row.start,
                )
            return row
        if not has_number and not recurs and _heads_numbers(row, below):
            guess = row
        elif not below or _shape(row) in map(_shape, below[len(below) // 2 :]):
            break
    return None if settled else guess


def _shape(row: Record) -> list[bool]:
    return [looks_numeric(cell) for cell in row.filled]


def _heads_numbers(row: Record, below: list[Record]) -> bool:
    """Whether this row's words stand over numbers, and not just over numbered nodes."""
    if (
        not below
        or len(below[0].cells) != len(row.cells)
        or len(row.filled) < len(below[0].filled) - 1
    ):
        return False
    columns = zip(
        *(other.cells for other in below if len(other.cells) == len(row.cells)), strict=True
    )
    numeric = [
        bool(name) and any(cells) and all(map(looks_numeric, filter(None, cells)))
        for name, cells in zip(row.cells, columns, strict=True)
    ]
    amounts = map(names_an_amount, compress(row.cells, numeric))
    return any(numeric[2:]) or all(numeric[:2]) or any(amounts)


def _first_row(sample: list[Record], rows: list[Record]) -> Record:
    """The first row of a table without a header. A title is one cell, or many words."""
    width = len(rows[-1].cells)
    for row in sample:
        lone = len(row.filled) == 1 and row.start < rows[0].start
        wordy = len(row.cells) > width and not any(map(looks_numeric, row.cells[:3]))
        ends_like_an_edge = width > 2 and _shape(row)[-1:] == _shape(rows[-1])[-1:] == [True]
        if not (lone or (wordy and not ends_like_an_edge)):
            return row
    return rows[0]


def _with_marked_rows(text: Text, start: int, first: Record, separator: str) -> int:
    """Where the rows begin, counting leading lines like `#a,b` that may be edges."""
    if first.start != start:
        return first.start
    for line in reversed(text.data[:start].splitlines(keepends=True)):
        cells = next(records(line, 0, separator)).cells
        if not re.match(rb"#\w", line) or _shape(Record(0, 0, cells)) != _shape(first):
            break
        start -= len(line)
    return start
