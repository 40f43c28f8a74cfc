"""For each node, the darts that leave it and where they lead."""

from collections.abc import Callable
from typing import Any, NamedTuple

import numpy as np

from mwuflow.arrays import Bools, Ints
from mwuflow.compiled.kernel import kernel, span


class Adjacency(NamedTuple):
    """The entries of node u are start[u] to start[u + 1]."""

    start: Ints
    dart: Ints
    to: Ints


def adjacency(
    nodes: int, tail: Ints, head: Ints, over_edges: Callable[..., Any] | None = None
) -> Adjacency:
    """`over_edges` may share the two passes out among blocks."""
    run = over_edges or (lambda loop, *args: loop(0, len(tail), *args))
    start = np.zeros(nodes + 2, np.uint32)
    dart, to = np.empty(2 * len(tail), np.uint32), np.empty(2 * len(tail), np.uint32)
    run(_count_darts, tail, head, start[2:])
    np.cumsum(start, out=start)
    run(_place_darts, tail, head, start[1:], dart, to)
    return Adjacency(start[:-1], dart, to)


def breadth_first(
    graph: Adjacency,
    roots: Ints,
    waiting: Bools,
    is_open: Ints | None = None,
    limit: int | None = None,
) -> Ints:
    """The `waiting` nodes that the roots reach, nearest first; they are no longer waiting then.

    Only entries that are nonzero in `is_open` are followed. The search stops near `limit` nodes.
    """
    order = np.empty(len(waiting) + len(roots) + 1, np.uint32)
    order[: len(roots)] = roots
    passable = np.ones(len(graph.to), np.uint8) if is_open is None else is_open
    end = _breadth_first(
        graph.start, graph.to, passable, waiting, order, len(roots), limit or len(order)
    )
    return order[len(roots) : end]


@kernel
def _count_darts(first: int, end: int, tail: Ints, head: Ints, count: Ints) -> None:
    for e in span(first, end):
        count[tail[e]] += 1
        count[head[e]] += 1


@kernel
def _place_darts(
    first: int, end: int, tail: Ints, head: Ints, cursor: Ints, dart: Ints, to: Ints
) -> None:
    for e in span(first, end):
        u, v = tail[e], head[e]
        dart[cursor[u]], to[cursor[u]] = 2 * e, v
        cursor[u] += 1
        dart[cursor[v]], to[cursor[v]] = 2 * e + 1, u
        cursor[v] += 1


@kernel
def _breadth_first(
    start: Ints, to: Ints, is_open: Ints, waiting: Bools, order: Ints, end: int, limit: int
) -> int:
    done = 0
    while done < end < limit:
        u = order[done]
        done += 1
        for k in range(start[u], start[u + 1]):
            v = to[k]
            found = waiting[v] & (is_open[k] != 0)
            order[end], waiting[v] = v, waiting[v] ^ found
            end += int(found)
    return end
