"""Matrix Market: the entry in row i and column j is an edge from node i to node j."""

import io
import re

import numpy as np

from mwuflow.arrays import Ints
from mwuflow.formats.fields import Fields
from mwuflow.formats.header import check_counts
from mwuflow.formats.text import Text
from mwuflow.formats.words import Lines, split_lines, unreadable
from mwuflow.network.columns import SoleNumber
from mwuflow.network.network import Network
from mwuflow.network.nodes import FileNodes

_BANNER = re.compile(rb"(?im)^[ \t]*%%?[ \t]*MatrixMarket\b")
_KINDS = re.compile(
    r"(?i)[\s%]*MatrixMarket\s+matrix\s+(coordinate|array)\s+"
    r"(real|double|integer|unsigned-integer|pattern)\s+(general|symmetric)\s*"
)
_BANNER_ADVICE = (
    "a graph starts with '%%MatrixMarket matrix', then coordinate or array, "
    "then real, integer or pattern, then general or symmetric"
)
_COMMENT = re.compile(rb"%.*")
# The blanks and comment marks that scipy does not know, as those that it does.
_PLAIN = bytes.maketrans(bytes([*range(10), *range(11, 32)]) + b"#", b" " * 31 + b"%")
_CUT_SHORT = "Correct the line or the banner, or fetch the file again if it was cut short"


def read_matrix_market(text: Text) -> Network:
    layout, kind, symmetry = _banner(text)
    lines = split_lines(text, comments=b"%#").filled()
    sparse, directed = layout == "coordinate", symmetry == "general"
    nodes, declared = _size(lines, sparse, directed)
    entries = lines.only(slice(1, None))
    shape = ["ROW", "COLUMN"] * sparse + ["VALUE"] * (kind != "pattern" or not sparse)
    entries.require(entries.width == len(shape), f"an entry is '{' '.join(shape)}'. {_CUT_SHORT}")
    check_counts(text, lines.offset[0], nodes, declared, len(entries.width))
    # scipy would round large integers, and read 2.5 in an integer matrix, or 2,5, as 2.
    values = entries.column(len(shape) - 1)
    if sparse:
        tail, head = _stored_places(entries, nodes)
    else:
        entries.require(np.arange(len(entries.width)) < declared, "the matrix is already full")
        tail, head, values = _nonzero_places(values, nodes, directed)
    return Network(
        FileNodes(range(1, nodes + 1)),
        tail.astype(np.int32),
        head.astype(np.int32),
        directed,
        edge_attributes=SoleNumber(weight=values.column()) if "VALUE" in shape else {},
        file=text.file,
        line_of_edge=values.line,
    )


def _banner(text: Text) -> list[str]:
    found = _BANNER.search(text.data)
    offset = found.start() if found else 0
    if not (kinds := _KINDS.fullmatch(text.rest_of_line(offset))):
        raise unreadable(text, offset, _BANNER_ADVICE)
    return [word.lower() for word in kinds.groups()]


def _size(lines: Lines, sparse: bool, directed: bool) -> tuple[int, int]:
    """The nodes and the entries that the first line declares."""
    text, first = lines.words.text, lines.only(slice(1))
    advice = f"the size is written 'ROWS COLUMNS{' ENTRIES' * sparse}'. {_CUT_SHORT}"
    if not len(first.width):
        raise text.error(f"the file ends before its size line: {advice}", len(text.data) - 1)
    first.require(first.width == 2 + sparse, advice)
    counts = lines.words.only(np.arange(2 + sparse)).whole_numbers("a count").tolist()
    rows, columns = counts[:2]
    if rows != columns:
        raise text.error(
            f"the matrix has {rows:,} rows and {columns:,} columns, so its rows and columns are "
            "not the same nodes: give a square matrix, or write the graph as an edge list",
            first.offset[0],
        )
    return rows, counts[2] if sparse else rows * rows if directed else rows * (rows + 1) // 2


def _stored_places(entries: Lines, nodes: int) -> tuple[Ints, Ints]:
    """Each entry's row and column, counted from 0, in the order of the file."""
    from scipy.io import mmread

    text, count = entries.words.text, len(entries.width)
    for place in range(2):  # scipy would read the column 2.5 as 2
        numbers = entries.column(place).whole_numbers("a node number")
        entries.require(
            (numbers >= 1) & (numbers <= nodes),
            f"nodes are numbered from 1 to {nodes:,}. Correct the entry or the size line",
        )
    # As a general pattern, so that no entry is mirrored.
    header = f"%%MatrixMarket matrix coordinate pattern general\n{nodes} {nodes} {count}\n"
    body = _COMMENT.sub(b"", text.data[entries.offset[0] :].translate(_PLAIN)) if count else b""
    matrix = mmread(io.BytesIO(header.encode() + body))
    return matrix.row, matrix.col


def _nonzero_places(values: Fields, nodes: int, directed: bool) -> tuple[Ints, Ints, Fields]:
    """An array lists its columns in turn: if it is symmetric, from the diagonal down."""
    numbers = values.numbers()
    kept = np.arange(len(values.start)) if numbers is None else np.flatnonzero(numbers != 0)
    if directed:
        column, row = np.divmod(kept, nodes)
    else:
        column, row = (places[kept] for places in np.triu_indices(nodes))
    return row, column, values.only(kept)
