"""Contract edges that are far roomier than the rest, and boost on what is left.

Such edges are in no small cut, and they slow the boosting down. The balancing forest, which prefers
roomy edges, then routes the flow through each contracted part.
"""

from collections.abc import Iterator

import numpy as np

from mwuflow.arrays import Bools, Floats, Ints
from mwuflow.bounds.best import Bounds
from mwuflow.compiled.kernel import kernel, span, subroutine
from mwuflow.electrical.laplacian import LaplacianSolver
from mwuflow.maxflow.method import Method
from mwuflow.maxflow.shortcuts.smaller import Smaller

LEAST_EDGES = 20_000
LEAP = 200  # between the roomy edges and the next roomiest
LEAST_SHARE = 0.25  # of the edges, for contracting to be worth a pass
_SAMPLE = 1009


def rounds(bounds: Bounds, method: Method, solver: LaplacianSolver, eps: float) -> Iterator[None]:
    graph, (cap, back, *_) = bounds.graph, bounds.scaled
    if graph.edge_count < LEAST_EDGES or (roomy := _roomy(cap, back)) is None:
        return
    part = np.arange(graph.node_count, dtype=np.int32)
    part[graph.blocks.sources], part[graph.blocks.sinks] = (
        graph.node_count - 2,
        graph.node_count - 1,
    )
    _join(0, graph.edge_count, graph.tail, graph.head, cap, back, graph.inner, roomy, part)
    if part[-2] != part[-1]:
        number = (np.cumsum(part == np.arange(len(part)), dtype=np.int32) - 1)[part]
        between = np.flatnonzero(number[graph.tail] != number[graph.head])
        yield from Smaller(bounds, number, between).boost(method, solver, eps)


def _roomy(cap: Floats, back: Floats) -> float | None:
    """A capacity that many edges have both ways, and that lies a leap above all the others."""
    step = len(cap) // _SAMPLE | 1
    cap, back = cap[::step], back[::step]
    order = np.argsort(np.minimum(cap, back))
    widest_below = np.maximum.accumulate(np.maximum(cap, back)[order])[:-1]
    leaps = np.flatnonzero(np.minimum(cap, back)[order][1:] > LEAP * widest_below)
    leaps = leaps[(widest_below[leaps] > 0) & (leaps < (1 - LEAST_SHARE) * len(order))]
    return float(LEAP * widest_below[leaps[-1]]) if len(leaps) else None


@subroutine
def _root(part: Ints, u: int) -> int:
    while part[u] != u:
        part[u] = part[part[u]]
        u = int(part[u])
    return u


@kernel
def _join(
    first: int,
    end: int,
    tail: Ints,
    head: Ints,
    cap: Floats,
    back: Floats,
    inner: Bools,
    roomy: float,
    part: Ints,
) -> None:
    """Union–find. Afterwards each node has the number of the last node in its part."""
    for e in span(first, end):
        if np.float64(min(cap[e], back[e]) if inner[head[e]] else cap[e] + back[e]) >= roomy:
            a, b = _root(part, int(tail[e])), _root(part, int(head[e]))
            part[min(a, b)] = max(a, b)
    for u in range(len(part) - 1, -1, -1):
        part[u] = part[part[u]]
