"""An adjacency matrix: the cell in row u and column v is the capacity from u to v."""

import re
from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from mwuflow.arrays import Numbers
from mwuflow.formats.mirror import mirror_images
from mwuflow.formats.tables.numerals import is_word
from mwuflow.formats.tables.rows import Rows, read_rows
from mwuflow.formats.text import Text
from mwuflow.network.columns import SoleNumber
from mwuflow.network.end_names import names_an_amount, role, usual_ends
from mwuflow.network.network import Network
from mwuflow.network.nodes import FileNodes

_DIAGONAL = {"0", "0.0", "", "-", "-1", "inf", "Inf", "NA"}
_TOTAL = re.compile(r"(?i)(grand )?(totals?|sum)")


def read_matrix(text: Text) -> Network:
    """An adjacency matrix, also one that could pass for a list of edges."""
    if (network := as_matrix(read_rows(text), declared=True)) is None:
        raise text.error("an adjacency matrix is square, with any names the same along both sides")
    return network


def as_matrix(rows: Rows, declared: bool = False) -> Network | None:
    """The network if the table is a matrix, or `declared` to be one."""
    table, width = rows.table, rows.table.num_columns
    if width < 2 or abs(len(table) - width) > 1:
        return None
    top, below = rows.split_top()
    side = below.table[0].to_pylist()
    if len(side) == len(set(top[1:])) == width - 1 and set(side) == set(top[1:]):
        if declared or (width > 3 and not top[0].isdigit()) or not top[0] or rows.layout.header:
            cells = below.without(table.column_names[:1])
            return _network(cells, side, top[1:], declared, turned=role(top[0]) == 1)
        if width > 2 and _has_empty_diagonal(below, 1):
            raise _doubt(rows)
    counted = top == list(map(str, range(width)))  # as pandas heads unnamed columns
    if len(side) == width and (rows.layout.header or counted or all(map(is_word, top))):
        rows, names = below, top
    elif not top[0] and (table[-1][-1].is_valid or any(map(is_word, top))):
        return None  # an empty corner, so names that differ
    else:
        names = list(map(str, range(width)))
    if not len(rows.table) == width == len(set(names)):
        return None
    if not declared and (width < 3 or any(map(names_an_amount, names))):
        return None
    if not (declared or _is_matrix(rows, names)):
        return None
    return _network(rows, names, names, declared, turned=False)


def _is_matrix(rows: Rows, names: list[str]) -> bool:
    """For a square with no names down its side, whose rows could each be an edge."""
    corner = [cells[:20].fill_null("0").to_pylist() for cells in rows.table.columns[:20]]
    symmetric = corner == list(map(list, zip(*corner, strict=True)))
    loops = any(map(str.__eq__, *corner[:2]))
    empty, binary = _has_empty_diagonal(rows, 0), set().union(*corner) <= {"0", "1"}
    if not empty and not (loops and (symmetric or binary)):
        return False
    numbered = not rows.layout.header and all(map(str.isdigit, corner[0] + corner[1]))
    if len(names) == 3 or usual_ends(names) or not empty or (numbered and not (loops or symmetric)):
        raise _doubt(rows)
    return True


def _has_empty_diagonal(rows: Rows, shift: int) -> bool:
    cells = (rows.table[row + shift][row].as_py() or "" for row in range(len(rows.table)))
    return all(cell in _DIAGONAL or not cell.strip("0.,e+") for cell in cells)


def _doubt(rows: Rows) -> Exception:
    cause = "this could be an adjacency matrix or a list of edges"
    ends = " ".join(rows.layout.header[:2]) if rows.layout.header else "1 2"
    return rows.header_error(f"{cause}: add --format matrix or --columns {ends}")


def _network(
    rows: Rows, side: Sequence[str], top: Sequence[str], declared: bool, turned: bool
) -> Network:
    n, place = len(side), {name: index for index, name in enumerate(side)}
    values = rows.grid(gap="nan").values
    if (unclear := ~((values >= 0) & (values < np.inf))).any():
        at = int(unclear.argmax())
        raise rows.cell_error(
            at,
            f"of an adjacency matrix has {values[at]}, which is ambiguous, as it could mean no "
            "edge or no limit: write 0 for no edge, or list the edges one to a row",
        )
    matrix = values.reshape(n, n)[np.argsort([place[name] for name in top])].T
    for node in n - 1, 0:
        # Three nodes with equal edges add up by chance, but then have no grand total.
        telling = matrix[node, node] or (n > 3 and not declared)
        if _TOTAL.fullmatch(side[node]) or (telling and n > 2 and _sums_the_rest(matrix, node)):
            advice = "delete it and its column. If it is a node, move both to the middle"
            raise rows.error(node, f"looks like the totals of the others: {advice}")
    row, other = np.nonzero(matrix)
    tail, head = np.array((other, row) if turned else (row, other), np.int32)
    network = Network(
        FileNodes(side),
        tail,
        head,
        directed=None,
        edge_attributes=SoleNumber(capacity=matrix[row, other]),
        mirrored=mirror_images,
        file=rows.text.file,
    )
    return replace(network, directed=False) if np.array_equal(matrix, matrix.T) else network


def _sums_the_rest(matrix: Numbers, node: int) -> bool:
    """Whether the node's row and column hold the sums of the others, up to rounding."""
    given = np.delete([matrix[node], matrix[:, node]], node, axis=1)
    wholes = np.delete([matrix.sum(axis=0), matrix.sum(axis=1)], node, axis=1)
    return bool(given.any() and (abs(wholes - 2 * given) * 50 <= given).all())
