"""Boost on a smaller graph, and offer what it finds to the whole."""

from collections.abc import Iterator

import numpy as np

from mwuflow.arrays import Ints
from mwuflow.bounds.best import Bounds, Candidate
from mwuflow.bounds.cuts import BestCut
from mwuflow.electrical.laplacian import LaplacianSolver
from mwuflow.layout.graph import BlockGraph
from mwuflow.maxflow.method import Method
from mwuflow.network.problem import Problem

MOST_ROUNDS = 8
LEFT_OUT = -1


class Smaller:
    def __init__(self, whole: Bounds, number: Ints, edges: Ints) -> None:
        """`number` is each node's place in the smaller graph, and `edges` are the ones kept.

        Parallel edges become one, whose flow they share in proportion to their capacities.
        """
        graph, self._whole, self._number, self._edges = whole.graph, whole, number, edges
        tail, head, count = (
            number[graph.tail[edges]],
            number[graph.head[edges]],
            int(number.max()) + 1,
        )
        self._turned = turned = tail > head
        cap, back = whole.scaled.cap[edges], whole.scaled.back[edges]
        self._limits = np.where(turned, back, cap), np.where(turned, cap, back)
        pairs = np.minimum(tail, head).astype(np.int64) * count + np.maximum(tail, head)
        runs = np.diff(pairs, prepend=-1) != 0  # so that there are fewer to sort
        pairs, bundle = np.unique(pairs[runs], return_inverse=True)
        self._bundle = bundle[np.cumsum(runs) - 1]
        tail, head = (end.astype(np.int32) for end in np.divmod(pairs, count))
        cap, back = (
            np.bincount(self._bundle, limit, len(pairs)).astype(float) for limit in self._limits
        )
        sources, sinks = number[graph.blocks.sources], number[graph.blocks.sinks]
        part = BlockGraph(Problem(count, tail, head, cap, back, sources, sinks, integral=False))
        self.bounds = Bounds(part, BestCut(part))

    def boost(self, method: Method, solver: LaplacianSolver, eps: float) -> Iterator[None]:
        """Until its flow is enough for the whole graph, or its cut shows that it never will be."""
        part, whole = self.bounds, self._whole
        candidates = method.rounds(part, solver, eps)
        for _ in range(MOST_ROUNDS):
            if not part.cut.capacity or (candidate := next(candidates, None)) is None:
                return self._offer_cut()
            part.improve(candidate, eps / 2)
            self._offer_cut()
            if enough := part.lower >= (1 - eps / 2) * whole.upper:
                self._offer_flow(eps)
            yield
            if enough or part.cut.capacity < (1 - eps / 2) * whole.upper:
                return

    def _offer_cut(self) -> None:
        """The nodes that were left out join the larger side."""
        side = self.bounds.cut.side[self.bounds.graph.position]
        self._whole.cut.offer(np.append(side, side.mean() > 0.5)[self._number])

    def _offer_flow(self, eps: float) -> None:
        part = self.bounds.graph
        amount = part.restore(self.bounds.conserving_flow()[0])
        limit = np.where(amount > 0, part.problem.cap, part.problem.back)
        share = np.divide(amount, limit, out=np.zeros(len(limit)), where=limit > 0)[self._bundle]
        shared = share * np.where(share > 0, *self._limits)
        flow = np.zeros(self._whole.graph.edge_count, np.float32)
        flow[self._edges] = np.where(self._turned, -shared, shared)
        self._whole.improve(Candidate(flow, potential=None), eps)
