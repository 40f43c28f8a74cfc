"""Widest-first search: a forest that reaches each node through the roomiest darts."""

from typing import NamedTuple

import numpy as np

from mwuflow.arrays import Bools, Floats, Ints
from mwuflow.compiled.kernel import kernel
from mwuflow.electrical.graph import BlockGraph

_BUCKETS = 255  # one for each exponent of a finite float32
_DONE = _BUCKETS


class Forest(NamedTuple):
    order: Ints  # the inner nodes that were reached, parents first
    via: Ints  # for each of those nodes, the dart from its parent


def widths(graph: BlockGraph, along: Floats, against: Floats) -> Ints:
    """For each adjacency entry, the binary exponent of its dart's room; 0 for none.

    The room of each edge is float32. Swap the two arrays for a search against the darts.
    """
    width = np.empty(2 * graph.edge_count, np.uint8)
    bits = along.view(np.uint32), against.view(np.uint32)
    graph.blocks.over_nodes(_exponents, graph.darts.start, graph.darts.dart, *bits, width)
    return width


def widest_forest(
    graph: BlockGraph, width: Ints, roots: list[int], within: Bools | None = None
) -> Forest:
    """Grow from the roots, widest first, entering only inner nodes and only those `within`."""
    allowed = graph.inner if within is None else graph.inner & within
    key = np.multiply(~allowed, _DONE, dtype=np.uint8)
    order, via = np.empty(graph.node_count, np.uint32), np.empty(graph.node_count, np.uint32)
    order[: len(roots)] = roots
    queue = np.empty((graph.edge_count + _BUCKETS, 2), np.uint32)
    cursors = np.empty((2, _BUCKETS), np.uint32)
    count = _grow(*graph.darts, width, len(roots), key, order, via, queue, cursors)
    return Forest(order[len(roots) : count], via)


@kernel
def _exponents(
    first: int, end: int, start: Ints, dart: Ints, along: Ints, against: Ints, width: Ints
) -> None:
    for k in range(start[first], start[end]):
        forwards, backwards = along[dart[k] >> 1], against[dart[k] >> 1]
        width[k] = ((backwards if dart[k] & 1 else forwards) >> 23) & 255


@kernel
def _grow(
    start: Ints,
    dart: Ints,
    to: Ints,
    width: Ints,
    count: int,
    key: Ints,
    order: Ints,
    via: Ints,
    queue: Ints,
    cursors: Ints,
) -> int:
    """Prim's algorithm with one first-in-first-out list of (node, next entry) for each bucket."""
    taken, last = cursors[0], cursors[1]
    for bucket in range(_BUCKETS):
        taken[bucket] = last[bucket] = bucket
    used, top, scanned = np.uint32(_BUCKETS), np.uint8(0), 0
    while scanned < count:
        u = order[scanned]
        scanned += 1
        for k in range(start[u], start[u + 1]):
            v, bucket = to[k], width[k]
            if bucket > key[v]:
                key[v], via[v] = bucket, dart[k]
                queue[used, 0], queue[last[bucket], 1] = v, used
                last[bucket] = used
                used, top = np.uint32(used + 1), max(top, bucket)
        while scanned == count and top > 0:
            if taken[top] == last[top]:
                top = np.uint8(top - 1)
                continue
            taken[top] = queue[taken[top], 1]
            v = queue[taken[top], 0]
            if key[v] != _DONE:
                key[v], order[count] = _DONE, v
                count += 1
    return count
