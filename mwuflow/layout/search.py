"""Widest-first search: a forest that reaches each node through the roomiest darts."""

from typing import NamedTuple

import numpy as np

from mwuflow.arrays import Floats, Ints
from mwuflow.compiled.kernel import kernel
from mwuflow.layout.graph import BlockGraph

_BUCKETS = 256  # one for each exponent of a float32
_DONE = _BUCKETS


class Forest(NamedTuple):
    order: Ints  # the inner nodes that were reached, parents first
    via: Ints  # for each of those nodes, the dart from its parent


def widest_forest(
    graph: BlockGraph, room: Floats, roots: list[int], inwards: bool = False
) -> Forest:
    """Grow from the roots along darts with room, widest first to within a factor of two.

    `room` is float32, one for each dart. With `inwards`, the room that counts is that towards the
    roots. Terminals are never entered.
    """
    key = np.zeros(graph.node_count, np.int16)
    key[graph.blocks.sources] = key[graph.blocks.sinks] = _DONE
    order, via = np.empty(graph.node_count, np.uint32), np.empty(graph.node_count, np.uint32)
    order[: len(roots)] = roots
    queue = np.empty((graph.edge_count + _BUCKETS, 2), np.uint32)
    cursors = np.empty((2, _BUCKETS), np.uint32)
    edges = (*graph.darts, graph.tail, graph.head, room.view(np.uint32))
    count = _grow(*edges, int(inwards), len(roots), key, order, via, queue, cursors)
    return Forest(order[len(roots) : count], via)


@kernel
def _grow(
    start: Ints,
    dart: Ints,
    tail: Ints,
    head: Ints,
    room_bits: Ints,
    flip: int,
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
    used, top, scanned = _BUCKETS, 0, 0
    while scanned < count:
        u = order[scanned]
        scanned += 1
        for k in range(start[u], start[u + 1]):
            d = dart[k]
            v = tail[d >> 1] ^ head[d >> 1] ^ u
            bucket = int(room_bits[d ^ flip] >> 23) & 255
            if bucket > key[v]:
                key[v], via[v] = bucket, d
                queue[used, 0], queue[last[bucket], 1] = v, used
                last[bucket] = used
                used, top = used + 1, max(top, bucket)
        while scanned == count and top > 0:
            if taken[top] == last[top]:
                top -= 1
                continue
            taken[top] = queue[taken[top], 1]
            v = queue[taken[top], 0]
            if key[v] != _DONE:
                key[v], order[count] = _DONE, v
                count += 1
    return count
