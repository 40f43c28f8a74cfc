"""An exact reduction: merge the ends of edges that are roomier both ways than the maximum flow.

No minimum cut holds such an edge, and a spanning tree of them can carry the whole flow through a
merged part. The maximum is not known beforehand, so the edges are picked by a leap in the
capacities, and the cut of the merged graph then tells whether they were roomy enough.
"""

import numpy as np

from mwuflow.arrays import Ints, Number, Numbers, frozen
from mwuflow.compiled.kernel import kernel, signed, subroutine
from mwuflow.network.problem import Problem
from mwuflow.tuning import TUNING


def roomy_capacity(problem: Problem) -> float | None:
    """A capacity that many edges have both ways, and that lies a leap above most others."""
    if len(problem.tail) < TUNING.small_edges or problem.cap.dtype.hasobject:
        return None
    _, _, cap, back = problem.sample()
    order = np.argsort(least := np.minimum(cap, back))
    below = np.maximum.accumulate(np.maximum(cap, back)[order])[:-1]
    leaps = np.flatnonzero((least[order][1:] / TUNING.roomy_leap > below) & (below > 0))
    leaps = leaps[leaps < (1 - TUNING.roomy_share) * len(order)]
    return float(least[order][leaps[-1] + 1]) if len(leaps) else None


class Contraction:
    def __init__(self, whole: Problem, roomy: float) -> None:
        n, place = whole.node_count, whole.places()
        part = np.arange(n + 2, dtype=np.uint32)
        self._whole, self._trees = whole, np.zeros((n, 2), np.uint32)
        _join(*whole.edges, place, roomy, part, self._trees)
        self.joins_the_terminals = part[-2] == part[-1]
        number = np.cumsum(part == np.arange(n + 2), dtype=np.uint32) - 1
        self.part = part = number[part[place]]
        self._kept = kept = np.flatnonzero(part[whole.tail] != part[whole.head])
        tail, head, cap, back = (column[kept] for column in whole.edges)
        edges = map(frozen, (part[tail], part[head], cap, back))
        ends = part[whole.sources[:1]], part[whole.sinks[:1]]
        self.problem = Problem._make([*edges, int(number[-1]) + 1, *ends, whole.integral])

    def expand(self, flow: Numbers) -> Numbers:
        """A flow of the merged graph, carried through each part."""
        whole, trees = self._whole, self._trees.copy()
        full, excess = np.zeros(len(whole.tail), flow.dtype), np.zeros(len(trees), flow.dtype)
        full[self._kept], trees[whole.sources], trees[whole.sinks] = flow, 0, 0
        np.add.at(excess, whole.head[self._kept], flow)
        np.subtract.at(excess, whole.tail[self._kept], flow)
        if flow.dtype.kind == "f":  # what rounding leaves over ends where it matters least
            busy, most = np.abs(excess), np.zeros(self.problem.node_count)
            busy[whole.sources] = busy[whole.sinks] = np.inf
            for ends in (whole.tail, whole.head):
                np.maximum.at(busy, ends[self._kept], np.abs(flow))
            np.maximum.at(most, self.part, busy)
            roots = np.flatnonzero(busy == most[self.part])
            trees[roots[np.unique(self.part[roots], return_index=True)[1]]] = 0
        _peel(whole.tail, whole.head, trees, excess, full)
        return full


@subroutine
def _root(part: Ints, u: int) -> int:
    while part[u] != u:
        part[u] = part[part[u]]
        u = part[u]
    return u


@kernel
def _join(
    tail: Ints,
    head: Ints,
    cap: Numbers,
    back: Numbers,
    place: Ints,
    roomy: Number,
    part: Ints,
    trees: Ints,
) -> None:
    """Union–find. Each node gets the last node of its part, and the count and xor of its edges."""
    for e in range(len(tail)):
        if min(cap[e], back[e]) >= roomy:
            a, b = _root(part, place[tail[e]]), _root(part, place[head[e]])
            if a != b:
                part[min(a, b)] = max(a, b)
                for u in (tail[e], head[e]):
                    trees[u, 0], trees[u, 1] = trees[u, 0] + 1, trees[u, 1] ^ e
    for u in range(len(part) - 1, -1, -1):
        part[u] = part[part[u]]


@kernel
def _peel(tail: Ints, head: Ints, trees: Ints, excess: Numbers, flow: Numbers) -> None:
    """A leaf hands its excess over its one edge. A root counts no edges, so it never is one."""
    for u in range(len(trees)):
        while trees[u, 0] == 1:
            e, trees[u, 0] = trees[u, 1], 0
            flow[e], v = (excess[u], head[e]) if tail[e] == u else (0 - excess[u], tail[e])
            excess[v] += excess[u]
            trees[v, 0], trees[v, 1], u = max(trees[v, 0], 1) - 1, trees[v, 1] ^ e, signed(v)
