"""networkx graphs and scipy sparse matrices as a Network. The input is only read."""

import sys
from itertools import chain, compress
from operator import methodcaller
from typing import Any

import numpy as np

from mwuflow.arrays import Ints
from mwuflow.errors import InputError
from mwuflow.network.columns import row_columns
from mwuflow.network.network import Network
from mwuflow.network.nodes import Nodes


def as_network(
    graph: Any, directed: bool | None = None, prefer_undirected: bool = False
) -> Network:
    """`directed` overrides the graph. With it false, or with `prefer_undirected`, a symmetric
    matrix is an undirected graph whose edges are its upper half."""
    if isinstance(graph, Network):
        return graph.using(directed=directed)
    # Whoever holds such an object has imported its package; the others need not wait for it.
    networkx, sparse = sys.modules.get("networkx"), sys.modules.get("scipy.sparse")
    if networkx and isinstance(graph, networkx.Graph):
        if directed and not graph.is_directed():
            raise InputError(
                "an undirected networkx graph has no direction to follow: use a DiGraph"
            )
        return _from_networkx(graph).using(directed=directed)
    if sparse and sparse.issparse(graph):
        return _from_sparse(graph, prefer_undirected or directed is False).using(directed=directed)
    raise InputError(
        "the graph must be a mwuflow.Network, a networkx graph or a scipy sparse matrix, not "
        f"{type(graph).__name__}; mwuflow.read(path) opens a file"
    )


def networkx_edges(graph: Any) -> tuple[list[Any], Ints, Ints, list[Any]]:
    """Node names, and the tails, heads and attributes of edges in the order of `graph.edges`."""
    # Not `graph.adjacency()`: a tuple for each node sets the garbage collector on the whole graph.
    names, rows = list(graph._adj), list(graph._adj.values())
    position = dict(zip(names, range(len(names)), strict=True))
    tail = np.repeat(np.arange(len(names), dtype=np.int32), list(map(len, rows)))
    head = np.fromiter(map(position.__getitem__, chain.from_iterable(rows)), np.int32, len(tail))
    found = chain.from_iterable(map(methodcaller("values"), rows))
    if graph.is_directed():
        data = list(found)
    else:
        first = tail <= head
        tail, head, data = tail[first], head[first], list(compress(found, first.tolist()))
    if graph.is_multigraph():
        copies = list(map(len, data))
        tail, head = np.repeat(tail, copies), np.repeat(head, copies)
        data = [attributes for keyed in data for attributes in keyed.values()]
    return names, tail, head, data


def _from_networkx(graph: Any) -> Network:
    names, tail, head, data = networkx_edges(graph)
    return Network(
        Nodes(names),
        tail,
        head,
        graph.is_directed(),
        row_columns(data),
        row_columns(list(map(graph._node.__getitem__, names))),
        dict(graph.graph),
    )


def _from_sparse(matrix: Any, prefer_undirected: bool) -> Network:
    """Each stored entry (i, j) is an arc from i to j, in the order of `matrix.tocoo()`."""
    if matrix.ndim != 2 or matrix.shape[0] != matrix.shape[1]:
        raise InputError(f"the matrix must be square, not of shape {matrix.shape}")
    entries = matrix.tocoo()
    halved = prefer_undirected and (matrix != matrix.T).nnz == 0
    capacity = np.where(entries.row < entries.col, entries.data, 0) if halved else entries.data
    network = Network.from_arrays(entries.row, entries.col, capacity, node_count=matrix.shape[0])
    return network.using(directed=False) if halved else network
