"""CSV, TSV and whitespace edge lists. `rows.read_rows` reads any table; `edges` makes a network.

The readers import pyarrow when they are called, so that other formats need not wait for it.
"""

from collections.abc import Sequence

from mwuflow.formats.text import Text
from mwuflow.network.network import Network

__all__ = ["read_csv", "read_edge_list", "read_matrix", "read_tsv"]


def read_csv(text: Text, columns: Sequence[str] | None = None) -> Network:
    """A table with commas, semicolons or tabs. `columns` names the tail's and the head's."""
    from mwuflow.formats.tables.edges import read_edges

    return read_edges(text, columns, prefer_blanks=False)


read_tsv = read_csv  # the content shows the separator, and extensions often lie about it


def read_edge_list(text: Text, columns: Sequence[str] | None = None) -> Network:
    """Lines of `TAIL HEAD [CAPACITY]`, or any table that `read_csv` takes."""
    from mwuflow.formats.tables.edges import read_edges

    return read_edges(text, columns, prefer_blanks=True)


def read_matrix(text: Text) -> Network:
    """An adjacency matrix, also one that could pass for a list of edges."""
    from mwuflow.formats.tables.matrix import as_matrix
    from mwuflow.formats.tables.rows import read_rows

    if (network := as_matrix(read_rows(text), declared=True)) is None:
        raise text.error("an adjacency matrix is square, with any names the same along both sides")
    return network
