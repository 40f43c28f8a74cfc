"""Tables that parse, but probably do not hold the edges that their rows seem to."""

import re

import pyarrow.compute as pc

from mwuflow.formats.tables.layout import after_comments
from mwuflow.formats.tables.rows import Rows
from mwuflow.formats.text import Text

_TWO_COUNTS = re.compile(rb"[ \t]*([0-9]{1,18})[ \t]+([0-9]{1,18})[ \t]*\n\s*+(.*)")


def without_count_line(text: Text) -> Text:
    """Textbooks and contests start a list with `N M`. Among bare pairs that could be an edge."""
    counts = _TWO_COUNTS.match(text.data, after_comments(text.data))
    if not counts or not 0 <= text.data.count(b"\n", counts.start(3)) - int(counts[2]) <= 3:
        return text
    words = text.data[counts.start(3) :].split()
    width = len(counts[3].split())
    if not width or len(words) != width * int(counts[2]):
        return text
    if width > 2:
        return Text(text.file, text.data[: counts.start()] + text.data[counts.end(2) :])
    if all(word.isdigit() and len(word) < 19 and int(word) <= int(counts[1]) for word in words):
        raise text.error(
            "this line could be an edge, or the counts of nodes and edges: "
            "start it with '# ' if it is the counts, or put 'from to' above it",
            counts.start(),
        )
    return text


def refuse_doubtful(rows: Rows) -> None:
    table, names = rows.table, rows.table.column_names
    if rows.has_header and len(names) > 1:
        repeats = pc.and_(pc.equal(table[0], names[0]), pc.equal(table[1], names[1]))
        if (row := pc.index(repeats, True).as_py()) >= 0:
            raise rows.error(row, "repeats the header: delete it")
    square = not rows.has_header and 3 <= len(table) == len(names)
    if square and all(table[i][i].as_py() in ("0", "0.0") for i in range(len(names))):
        cause = (
            "starts what looks like an adjacency matrix: write one edge to a row, under a header"
        )
        raise rows.error(0, cause)
    if b'"' in rows.body.text.data:
        whole_row = rf"\n([^\n]*{re.escape(rows.body.separator)}){{{min(len(names) - 1, 999)}}}"
        for cells in table.columns if rows.body.separator.strip(" ") else ():
            if (row := pc.index(pc.match_substring_regex(cells, whole_row), True).as_py()) >= 0:
                raise rows.error(
                    row, "opens a quote that swallows the next rows: close or remove it"
                )
