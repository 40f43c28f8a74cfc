"""A table of (source, sink) pairs, checked against a network's nodes."""

from collections.abc import Sequence

from mwuflow.errors import InputError
from mwuflow.formats.tables.rows import read_rows
from mwuflow.formats.text import load_text
from mwuflow.network.end_names import usual_ends
from mwuflow.network.nodes import Nodes
from mwuflow.network.table import check_filled


def read_pairs(
    file: str, nodes: Nodes, encoding: str | None = None, sheet: str | None = None
) -> list[tuple[str, str]]:
    """From the columns with usual names, such as source and sink, or else from the first two."""
    text = load_text(file, encoding, sheet)
    rows = read_rows(text)
    names = rows.table.column_names
    if len(names) < 2:
        raise InputError("each row needs two columns: a source and a sink", text.file)
    usual = usual_ends(names)
    ends: Sequence[str] = usual[0] if usual else names[:2]
    others = (rows.table[name].to_pylist() for name in names[2:] if rows.layout.header)
    if len(usual) > 1 or (not usual and any(None not in map(nodes.find, c) for c in others)):
        cause = "more than two columns could hold the pairs: head just two 'from' and 'to'"
        raise rows.header_error(cause)
    if rows.layout.header and not usual and None not in map(nodes.find, ends):
        cause = "this row could be a header or a pair: put the header 'from,to' above it"
        raise rows.header_error(cause)
    check_filled(rows.table, ends, rows.error)
    pairs = list(zip(*(rows.table[end].to_pylist() for end in ends), strict=True))
    for row, (source, sink) in enumerate(pairs):
        try:
            same = nodes.index(source) == nodes.index(sink)
        except InputError as error:
            raise InputError(error.cause, text.file, rows.line(row)) from None
        if same:
            raise rows.error(row, f"has {source!r} as both source and sink")
    if not pairs:
        raise InputError("there are no pairs under the header", text.file)
    return pairs
