"""Boost on a corridor between the terminals first: a flow in a part is a flow in the whole.

Between two single nodes of a large graph the minimum cut usually lies close to one of them, and a
thin corridor along a shortest path already carries the maximum flow. The cut is always measured
in the whole graph, so a corridor that is too narrow costs time and nothing else.
"""

import math
from collections.abc import Iterator

import numpy as np

from mwuflow.arrays import Bools, Ints
from mwuflow.bounds.best import Bounds, Candidate
from mwuflow.bounds.cuts import BestCut
from mwuflow.compiled.kernel import kernel
from mwuflow.electrical.laplacian import LaplacianSolver
from mwuflow.layout.adjacency import breadth_first
from mwuflow.layout.graph import BlockGraph
from mwuflow.layout.search import widths
from mwuflow.maxflow.method import Method
from mwuflow.network.problem import Problem

LEAST_EDGES = 40_000
SHARES = (1 / 48, 1 / 12, 1 / 3)  # of the nodes, in each attempt
MOST_ROUNDS = 6  # in one attempt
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
        corridor = _Corridor(bounds, ~waiting)
        yield from corridor.boost(method, solver, eps)
        if corridor.bounds.cut.capacity < HOPELESS * bounds.upper:
            return


class _Corridor:
    def __init__(self, whole: Bounds, inside: Bools) -> None:
        graph, self._whole = whole.graph, whole
        self._nodes, self._edges = np.flatnonzero(inside), graph.edges_within(inside)
        number = np.empty(graph.node_count, np.int32)
        number[self._nodes] = np.arange(len(self._nodes))
        ends = number[graph.tail[self._edges]], number[graph.head[self._edges]]
        cap, back = (amounts[self._edges].astype(float) for amounts in whole.scaled[:2])
        terminals = number[graph.blocks.sources], number[graph.blocks.sinks]
        part = BlockGraph(Problem(len(self._nodes), *ends, cap, back, *terminals, integral=False))
        self.bounds = Bounds(part, BestCut(part))

    def boost(self, method: Method, solver: LaplacianSolver, eps: float) -> Iterator[None]:
        part, whole = self.bounds, self._whole
        candidates = method.rounds(part, solver, eps)
        for _ in range(MOST_ROUNDS):
            if not part.cut.capacity or (candidate := next(candidates, None)) is None:
                return
            part.improve(candidate, eps / 2)
            self._offer_cut()
            if enough := part.lower >= (1 - eps / 2) * whole.upper:
                self._offer_flow(eps)
            yield
            if enough or part.cut.capacity < (1 - eps / 2) * whole.upper:
                return

    def _offer_cut(self) -> None:
        """All that lies outside the corridor joins the larger of its two sides."""
        inside = self.bounds.cut.side[self.bounds.graph.position]
        side = np.full(self._whole.graph.node_count, inside.mean() > 0.5)
        side[self._nodes] = inside
        self._whole.cut.offer(side)

    def _offer_flow(self, eps: float) -> None:
        flow = np.zeros(self._whole.graph.edge_count, np.float32)
        flow[self._edges] = self.bounds.graph.restore(self.bounds.conserving_flow()[0])
        self._whole.improve(Candidate(flow, potential=None), eps)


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
