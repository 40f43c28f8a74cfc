"""Matrix Market: the entry in row i and column j is an edge from node i to node j."""

import re

import numpy as np

from mwuflow.arrays import Ints
from mwuflow.formats.header import check_counts
from mwuflow.formats.mirror import mirror_images
from mwuflow.formats.node_ids import pair_codes
from mwuflow.formats.text import CUT_SHORT, Text
from mwuflow.formats.words import Lines, split_lines, unreadable
from mwuflow.network.columns import SoleNumber
from mwuflow.network.network import Network
from mwuflow.network.nodes import FileNodes

_BANNER = re.compile(
    rb"(?im)^[ \t]*%%?[ \t]*MatrixMarket\s+matrix\s+(coordinate|array)\s+"
    rb"(real|double|integer|unsigned-integer|pattern)\s+(general|symmetric)[ \t]*$"
)


def read_matrix_market(text: Text) -> Network:
    if not (banner := _BANNER.search(text.data)):
        advice = "coordinate or array, then real, integer or pattern, then general or symmetric"
        raise unreadable(text, 0, f"a graph starts with '%%MatrixMarket matrix', then {advice}")
    layout, kind, symmetry = (word.decode().lower() for word in banner.groups())
    lines = split_lines(text, comments=b"%#").filled()
    sparse, directed = layout == "coordinate", symmetry == "general"
    nodes, declared = _size(lines, sparse, directed)
    entries = lines.only(slice(1, None))
    shape = ["ROW", "COLUMN"] * sparse + ["VALUE"] * (kind != "pattern" or not sparse)
    entries.require(entries.width == len(shape), f"write '{' '.join(shape)}', {CUT_SHORT}")
    check_counts(text, lines.offset[0], nodes, declared, len(entries.width))
    # Not through scipy, which would round large integers and read 2,5 as 2.
    if sparse:
        tail, head = (entries.column(end).node_indices(nodes) for end in range(2))
        if (fault := entries.column(1).cut_short()) and 10 * (int(head[-1]) + 1) <= nodes:
            raise fault
        if not directed and (above := tail < head).any():  # these could be one edge, or two
            pair = pair_codes(tail, head)
            entries.require(
                ~above | ~np.isin(pair, pair[tail > head]),
                "its mirror image is stored too, though the matrix is symmetric. "
                "Keep one triangle, or write 'general' in the banner",
            )
    else:
        entries.require(np.arange(len(entries.width)) < declared, "the matrix is already full")
        tail, head, entries = _nonzero_places(entries, nodes, directed)
    values = entries.column(len(shape) - 1)
    return Network(
        FileNodes(range(1, nodes + 1)),
        tail.astype(np.int32),
        head.astype(np.int32),
        directed,
        edge_attributes=SoleNumber(weight=values.column()) if "VALUE" in shape else {},
        symmetric=not directed,
        mirrored=mirror_images if directed else None,
        file=text.file,
        line_of_edge=values.line,
    )


def _size(lines: Lines, sparse: bool, directed: bool) -> tuple[int, int]:
    """The nodes and the entries that the first line declares."""
    counts = lines.words.only(np.arange(lines.width[:1].sum())).whole_numbers("a count").tolist()
    if len(counts) != 2 + sparse or counts[0] != counts[1]:
        advice = f"a graph's matrix is square, with the size 'NODES NODES{' ENTRIES' * sparse}'"
        raise unreadable(lines.words.text, lines.offset[0] if counts else 0, advice)
    rows = counts[0]
    return rows, counts[2] if sparse else rows * rows if directed else rows * (rows + 1) // 2


def _nonzero_places(entries: Lines, nodes: int, directed: bool) -> tuple[Ints, Ints, Lines]:
    """An array lists its columns in turn: if it is symmetric, from the diagonal down."""
    numbers = entries.column(0).amounts("an entry")
    entries.require(
        (numbers >= 0) & (numbers != np.inf),
        "in a full matrix this could mean no edge. Write 0 for that, or use the coordinate layout",
    )
    kept = np.flatnonzero(numbers != 0)
    if directed:
        column, row = np.divmod(kept, nodes)
    else:
        column, row = (places[kept] for places in np.triu_indices(nodes))
    return row, column, entries.only(kept)
