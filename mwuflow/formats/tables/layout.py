"""What a table's first lines show: its separator, title and header."""

import re
from collections import Counter
from collections.abc import Sequence
from itertools import islice, takewhile
from typing import NamedTuple

from mwuflow.formats.tables.numerals import is_word, looks_numeric
from mwuflow.formats.tables.split import BLANKS, Record, after_comments, records
from mwuflow.formats.text import Text
from mwuflow.network.end_names import named_ends, names_an_amount, usual_ends

MAX_COLUMNS = 10_000

_SEPARATORS = "\t;,|"  # a comma comes late, as it is also found in names and numbers
_SAMPLE_ROWS = 100
_SAMPLE_BYTES = 1 << 18
_NODE_LIKE = {"u", "v", "source", "sink"}  # column names that are also common names of nodes


class Layout(NamedTuple):
    separator: str
    header: list[str] | None
    start: int  # of the header, or else of the first row
    body: int  # where rows may begin
    model: list[str]  # the first row, or else the header

    @property
    def width(self) -> int:
        return len(self.header or self.model)

    def fits(self, line: Record) -> bool:
        """Whether a line that starts like a comment has the form of a row."""
        cells = line.cells
        if len(cells) < self.width or any(cells[self.width :]) or len(line.filled) < 2:
            return False
        if self.separator == BLANKS and not cells[0].strip("#%/"):
            return False
        pairs = zip(cells[1:], self.model[1:], strict=False)
        prose = any(is_word(cell) and looks_numeric(usual) for cell, usual in pairs)
        return not prose or any(map(looks_numeric, cells))

    def may_be_row(self, line: Record) -> bool:
        """Below the header, `#a,b` may also be a row that lacks a cell."""
        tagged = self.separator != BLANKS and re.match(r"#\w", line.cells[0])
        return self.fits(line) or bool(tagged and len(line.filled) > 1)


def find_layout(text: Text, wanted: Sequence[str] | None, prefer_blanks: bool) -> Layout:
    start = after_comments(text.data)
    opening = Text(text.file, text.data[: text.data.find(b"\n", start + _SAMPLE_BYTES) + 1 or None])
    samples = {
        mark: list(islice((r for r in records(opening, start, mark) if not r.marked), _SAMPLE_ROWS))
        for mark in _SEPARATORS + BLANKS
    }
    separator = _separator(samples, prefer_blanks)
    sample = samples[separator]
    if any(len(row.cells) > MAX_COLUMNS for row in sample):
        raise text.error(f"a table may have {MAX_COLUMNS:,} columns: put each edge on a line")
    if not (rows := [row for row in sample if len(row.filled) > 1] or sample):
        raise text.error("there are no rows, only comments or empty cells: check the export")
    first = rows[0]  # a single cell above it is a title
    above = takewhile(lambda line: line.start < first.start, records(opening, 0, separator))
    comments = [line for line in above if line.marked]
    header = _commented_header(comments, first, wanted) or _header(text, rows, wanted)
    if header:
        below = [row for row in rows if row.start >= header.end]
        names = [""] * _lacks_corner(text, header, below) + header.cells
        return Layout(separator, names, header.start, header.end, (below or [header])[0].cells)
    layout = Layout(separator, None, first.start, first.start, first.cells)
    return layout._replace(body=next(filter(layout.fits, comments), first).start)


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


def known_ends(cells: list[str], wanted: Sequence[str] | None) -> Sequence[str] | None:
    named = named_ends(cells, wanted) if wanted else None
    if named and not any(map(looks_numeric, named)):
        return named
    return next(iter(usual_ends(cells)), None)


def _commented_header(
    comments: list[Record], first: Record, wanted: Sequence[str] | None
) -> Record | None:
    """A last comment such as `# source target capacity`, as SNAP and numpy write."""
    if not comments or (known_ends(first.cells, wanted) and all(map(is_word, first.filled))):
        return None
    cells = [comments[-1].cells[0].lstrip("#%/ "), *comments[-1].cells[1:]]
    for names in cells, " ".join(cells).split():
        if len(names) == len(first.cells) and known_ends(names, wanted):
            return comments[-1]._replace(cells=names)
    return None


def _header(text: Text, rows: list[Record], wanted: Sequence[str] | None) -> Record | None:
    """The row that names the columns. What is above it is a title, unlike any row below."""
    found = None
    for at, row in enumerate(rows):
        below = rows[at + 1 :]
        ends = known_ends(row.cells, wanted)
        nodes = {cell for other in below if other.cells != row.cells for cell in other.cells[:2]}
        recurs = not nodes.isdisjoint(ends or row.cells[:2])
        has_number = any(map(looks_numeric, row.cells))
        if ends:
            node_like = _NODE_LIKE.issuperset(ends)
            if has_number and (recurs or node_like):
                break
            if recurs and len(row.cells) == 2 and (node_like or ends[0][-1].isdigit()):
                raise header_or_edge(text, row.cells, row.start)
            return row
        if _lacks_corner(text, row, below):
            return row
        if not has_number and not recurs and _heads_numbers(row, below):
            found = row
        elif not has_number and not recurs and any(map(_is_surely_header, below[:5])):
            continue
        elif not below or _shape(row) in map(_shape, below[len(below) // 2 :]):
            break
    return found


def _is_surely_header(row: Record) -> bool:
    return any(t not in _NODE_LIKE and not t[-1].isdigit() for t, _ in usual_ends(row.cells))


def header_or_edge(text: Text, cells: Sequence[str], offset: int) -> Exception:
    return text.error(
        f"{' '.join(cells)!r:.80} could be a header or an edge: put the header 'from to' in its "
        "place or above it, with the file's separator",
        offset,
    )


def _lacks_corner(text: Text, top: Record, below: list[Record]) -> bool:
    """R gives row names no heading. They are quoted numbers, or the nodes of a matrix."""
    names, width = {row.cells[0] for row in below}, len(top.cells)
    if len(names) < len(below) or {len(row.cells) for row in below} != {width + 1}:
        return False
    numbered = all(text.data.startswith(b'"', r.start) and r.cells[0].isdigit() for r in below)
    if numbered and any(row.cells[-1] for row in below) and not any(map(looks_numeric, top.cells)):
        return True
    return names <= set(top.cells) and len(names) >= min(max(width, 3), 4)  # all, or a sample


def _shape(row: Record) -> list[bool]:
    return [looks_numeric(cell) for cell in row.filled]


def _heads_numbers(row: Record, below: list[Record]) -> bool:
    """Whether this row's words stand over columns of numbers."""
    names, width, first = row.cells, len(row.cells), below[0].cells if below else []
    if len(first) < width or any(first[width:]) or len(row.filled) < sum(map(bool, first)) - 1:
        return False
    columns = zip(
        *(other.cells[:width] for other in below if len(other.cells) >= width), strict=True
    )
    numeric = [
        is_word(name) and any(map(looks_numeric, cells)) and not any(map(is_word, cells))
        for name, cells in zip(names, columns, strict=True)
    ]
    amounts = (names_an_amount(name) for name, over in zip(names, numeric, strict=True) if over)
    return any(numeric[2:]) or all(numeric[:2]) or any(amounts)
