"""Other libraries' graphs, matrices and data frames as a Network. The input is only read."""

import math
import sys
import warnings
from collections import Counter
from dataclasses import replace
from itertools import chain, compress
from operator import methodcaller
from typing import Any

import numpy as np

from mwuflow.arrays import Ints
from mwuflow.errors import InputError, InputWarning
from mwuflow.network.columns import row_columns, with_pieces
from mwuflow.network.network import Network
from mwuflow.network.nodes import IndexedNodes, Nodes


def as_network(
    graph: Any, directed: bool | None = None, prefer_undirected: bool = False
) -> Network:
    """`directed` overrides the graph. With it false, or with `prefer_undirected`, a symmetric
    matrix is an undirected graph whose edges are its upper half."""
    two_way = directed is False or (prefer_undirected and not directed)
    if isinstance(graph, Network):
        network = graph
    elif _is(graph, "networkx", "Graph") or _is(graph, "igraph", "Graph"):
        if directed and not graph.is_directed():
            raise InputError(
                "an undirected graph has no direction to follow: use a DiGraph, or igraph's "
                "Graph(directed=True)"
            )
        network = _from_igraph(graph) if _is(graph, "igraph", "Graph") else _from_networkx(graph)
    elif _is(graph, "pandas", "DataFrame") and _has_nodes_on_both_axes(graph):
        network = _from_matrix(graph[graph.index].to_numpy(), two_way)
        network = replace(network, nodes=Nodes(graph.index.tolist()))
    elif isinstance(graph, np.ndarray) or hasattr(graph, "tocoo"):
        network = _from_matrix(graph, two_way)
    elif hasattr(graph, "__arrow_c_stream__"):
        network = Network.from_table(graph, directed=directed)
    else:
        raise InputError(
            "the graph must be a mwuflow.Network, a networkx or igraph graph, a numpy or scipy "
            f"matrix or a data frame, not {type(graph).__name__}; mwuflow.read(path) opens a file"
        )
    return network.using(directed=directed)


def _is(graph: Any, package: str, kind: str) -> bool:
    """Whoever holds such an object has imported its package; the others need not wait for it."""
    return isinstance(graph, getattr(sys.modules.get(package), kind, ()))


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
    attributes = row_columns(data), row_columns(list(map(graph._node.__getitem__, names)))
    return Network(Nodes(names), tail, head, graph.is_directed(), *attributes, dict(graph.graph))


def _from_igraph(graph: Any) -> Network:
    tail, head = np.array(graph.get_edgelist(), np.int32).reshape(-1, 2).T
    return Network(
        _igraph_nodes(graph),
        tail,
        head,
        graph.is_directed(),
        with_pieces({name: graph.es[name] for name in graph.es.attributes()}),
        {name: graph.vs[name] for name in graph.vs.attributes()},
        {name: graph[name] for name in graph.attributes()},
    )


def _igraph_nodes(graph: Any) -> Nodes:
    indices = range(graph.vcount())
    if "name" not in graph.vs.attributes() or (names := graph.vs["name"]) == list(indices):
        return Nodes(indices)
    name, uses = Counter(names).most_common(1)[0]
    if uses > 1 or None in names:
        fault = "a vertex has no name" if None in names else f"{uses} vertices are called {name!r}"
        raise InputError(f"{fault}: give each its own, or del graph.vs['name'] to go by index")
    if all(isinstance(name, str) for name in names):
        return IndexedNodes(names)
    if any(isinstance(name, int | np.integer) and 0 <= name < len(names) for name in names):
        cause = "this igraph graph has integers as names, so an integer means a name, not an index"
        warnings.warn(f"{cause}: del graph.vs['name'] to go by index", InputWarning, stacklevel=2)
    return Nodes(names)


def _has_nodes_on_both_axes(frame: Any) -> bool:
    side = len(frame)
    if frame.shape != (side, side) or not 0 < side == len(set(frame.index) & set(frame.columns)):
        return False
    if list(frame.columns) in ([0, 1], [0, 1, 2]):
        raise InputError(
            "the rows of this frame could be edges or a matrix: name the columns source, target "
            "and capacity, or pass frame.to_numpy() for a matrix"
        )
    return True


def _from_matrix(matrix: Any, two_way: bool) -> Network:
    """Entry (i, j) is an arc from i to j: each stored one if sparse, else each that is not 0."""
    if matrix.ndim != 2 or matrix.shape[0] != matrix.shape[1]:
        raise InputError(
            f"the matrix must be square, not of shape {matrix.shape}. "
            "For a list of edges, use Network.from_arrays(tail, head, capacity)"
        )
    if isinstance(matrix, np.ndarray):
        matrix = np.asarray(np.ma.filled(matrix, 0))
        tail, head = np.nonzero(matrix)
        values = matrix[tail, head]
        if values.dtype.kind in "ifO" and (marker := (values == math.inf) | (values == -1)).any():
            at = marker.argmax()
            raise InputError(
                f"the matrix has {values[at]} at [{tail[at]}, {head[at]}], which is ambiguous: it "
                "could mean no edge or no limit. Write 0 for no edge. For no limit, write inf in a "
                "scipy sparse matrix or in Network.from_arrays"
            )
    else:
        entries = matrix.tocoo()
        tail, head, values = entries.row, entries.col, entries.data
    network = Network.from_arrays(tail, head, values, node_count=matrix.shape[0])
    if not two_way:
        return network
    matrix = matrix if isinstance(matrix, np.ndarray) else matrix.tocsr()
    rows, columns = (matrix != matrix.T).nonzero()
    if not len(rows):
        return replace(network, mirrored=tail >= head).using(directed=False)
    if ((np.ravel(matrix[head, tail]) != 0) & (values != 0) & (tail != head)).any():
        i, j = rows[0], columns[0]
        raise InputError(
            f"the matrix has {matrix[i, j]} at [{i}, {j}] but {matrix[j, i]} at [{j}, {i}], so it "
            "is not undirected: correct it, keep one triangle, or add the two as matrix + matrix.T"
        )
    return network
