"""For each node, the darts that leave it and where they lead.

A *dart* is an edge with a direction: 2e runs from the tail of edge e to its head, and 2e + 1 back.
"""

from collections.abc import Callable
from typing import Any, NamedTuple

import numpy as np

from mwuflow.arrays import Bools, Ints
from mwuflow.compiled.kernel import kernel, span


class Adjacency(NamedTuple):
    """The entries of node u are start[u] to start[u + 1], in the order of the edges."""

    start: Ints
    dart: Ints
    to: Ints


def adjacency(
    nodes: int,
    tail: Ints,
    head: Ints,
    ways: tuple[Bools, Bools] | None = None,
    over_edges: Callable[..., Any] | None = None,
) -> Adjacency:
    """`ways` marks the edges that are open forwards, and backwards; by default all are.

    `over_edges` may share the two passes out among blocks.
    """
    run = over_edges or (lambda loop, *args: loop(0, len(tail), *args))
    edges = tail.view(np.uint32), head.view(np.uint32), *(ways or [np.ones(len(tail), bool)] * 2)
    start = np.zeros(nodes + 2, np.uint32)
    run(_count_darts, *edges, start[2:])
    np.cumsum(start, out=start)
    dart, to = np.empty(start[-1], np.uint32), np.empty(start[-1], np.uint32)
    run(_place_darts, *edges, start[1:], dart, to)
    return Adjacency(start[:-1], dart, to)


def breadth_first(graph: Adjacency, roots: Ints, waiting: Bools) -> Ints:
    """The `waiting` nodes that the roots reach, nearest first; they are no longer waiting then."""
    order = np.empty(len(waiting) + len(roots) + 1, np.uint32)
    order[: len(roots)] = roots
    return order[len(roots) : _breadth_first(graph.start, graph.to, waiting, order, len(roots))]


def reached(graph: Adjacency, roots: Ints) -> Bools:
    """Marks the roots and all that they reach."""
    waiting = np.ones(len(graph.start) - 1, bool)
    waiting[roots] = False
    breadth_first(graph, roots, waiting)
    return ~waiting


def opposite_arcs(nodes: int, tail: Ints, head: Ints) -> tuple[Ints, Ints]:
    """Pairs of arcs that join the same nodes in opposite directions. No arc is in two pairs."""
    upwards = adjacency(nodes, tail, head, (tail < head, tail > head))
    pairs = np.empty((2, len(tail) // 2), np.uint32)
    count = _pair_up(*upwards, np.zeros(nodes, np.uint32), pairs)
    return pairs[0, :count], pairs[1, :count]


@kernel
def _count_darts(
    first: int, end: int, tail: Ints, head: Ints, along: Bools, against: Bools, count: Ints
) -> None:
    for e in span(first, end):
        count[tail[e]] += along[e]
        count[head[e]] += against[e]


@kernel
def _place_darts(
    first: int,
    end: int,
    tail: Ints,
    head: Ints,
    along: Bools,
    against: Bools,
    cursor: Ints,
    dart: Ints,
    to: Ints,
) -> None:
    for e in span(first, end):
        u, v = tail[e], head[e]
        if along[e]:
            dart[cursor[u]], to[cursor[u]] = 2 * e, v
            cursor[u] += 1
        if against[e]:
            dart[cursor[v]], to[cursor[v]] = 2 * e + 1, u
            cursor[v] += 1


@kernel
def _breadth_first(start: Ints, to: Ints, waiting: Bools, order: Ints, end: int) -> int:
    done = 0
    while done < end:
        u = order[done]
        done += 1
        for k in range(start[u], start[u + 1]):
            v = to[k]
            order[end] = v
            end += int(waiting[v])
            waiting[v] = False
    return end


@kernel
def _pair_up(start: Ints, dart: Ints, to: Ints, single: Ints, pairs: Ints) -> int:
    """`single` is one past the latest entry that leads to a node and has no partner yet."""
    count = 0
    for u in range(len(single)):
        for k in range(start[u], start[u + 1]):
            other = np.int64(single[to[k]]) - 1
            if other >= start[u] and (dart[other] ^ dart[k]) & 1:
                pairs[0, count], pairs[1, count] = dart[other] >> 1, dart[k] >> 1
                single[to[k]], count = 0, count + 1
            else:
                single[to[k]] = k + 1
    return count
