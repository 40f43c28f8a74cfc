"""Boost on a corridor between the terminals first: a flow in a part is a flow in the whole.

Between two single nodes of a large graph the minimum cut usually lies close to one of them, and a
thin corridor along a shortest path already carries the maximum flow.
"""

import math
from collections.abc import Iterator

import numpy as np

from mwuflow.arrays import Ints
from mwuflow.bounds.best import Bounds
from mwuflow.compiled.kernel import kernel
from mwuflow.electrical.laplacian import LaplacianSolver
from mwuflow.layout.adjacency import breadth_first
from mwuflow.layout.search import widths
from mwuflow.maxflow.method import Method
from mwuflow.maxflow.shortcuts.smaller import LEFT_OUT, Smaller

LEAST_EDGES = 40_000
SHARES = (1 / 48, 1 / 12, 1 / 3)  # of the nodes, in each attempt
HOPELESS = 0.05  # a corridor that carries less than this share of the best cut is not widened


def rounds(bounds: Bounds, method: Method, solver: LaplacianSolver, eps: float) -> Iterator[None]:
    """Improve `bounds` where a corridor is likely to serve, yielding after each round."""
    graph = bounds.graph
    if graph.edge_count < LEAST_EDGES or len(bounds.cut.darts) > math.sqrt(graph.edge_count) / 8:
        return
    path = _shortest_path(bounds)
    for share in SHARES:
        size = int(share * graph.node_count)
        if not 0 < 4 * len(path) < size:
            continue
        waiting = graph.inner.copy()
        waiting[path] = False
        breadth_first(graph.darts, path, waiting, limit=size)
        number = np.where(waiting, np.int32(LEFT_OUT), np.cumsum(~waiting, dtype=np.int32) - 1)
        corridor = Smaller(bounds, number, graph.edges_within(~waiting))
        yield from corridor.boost(method, solver, eps)
        if corridor.bounds.cut.capacity < HOPELESS * bounds.upper:
            return


def _shortest_path(bounds: Bounds) -> Ints:
    """Its inner nodes, from the sink's end; none if there is no such path."""
    graph, (cap, back, *_) = bounds.graph, bounds.scaled
    width = widths(graph, cap, back)
    order = breadth_first(graph.darts, np.array(graph.blocks.sources), graph.inner.copy(), width)
    rank = np.full(graph.node_count, len(order), np.uint32)
    rank[order] = np.arange(len(order), dtype=np.uint32)
    path, sinks = np.empty(len(order) + 1, np.uint32), np.array(graph.blocks.sinks)
    return path[: _trace_back(*graph.darts, cap, back, rank, len(order), sinks, path)]


@kernel
def _trace_back(
    start: Ints,
    dart: Ints,
    to: Ints,
    cap: Ints,
    back: Ints,
    rank: Ints,
    least: int,
    sinks: Ints,
    path: Ints,
) -> int:
    """From the sinks, step to the earliest-found node that can send here, while there is one."""
    length, choices = 0, len(sinks)
    while True:
        before = least
        for i in range(choices):
            u = np.int64(path[length - 1]) if length else sinks[i]
            for k in range(start[u], start[u + 1]):
                inwards = cap[dart[k] >> 1] if dart[k] & 1 else back[dart[k] >> 1]
                if inwards > 0 and rank[to[k]] < least:
                    least, path[length] = int(rank[to[k]]), to[k]
        if least == before:
            return length
        length, choices = length + 1, 1
