"""The best flow and the best cut of a run."""

from typing import NamedTuple

import numpy as np

from mwuflow.arrays import Floats, Number, Numbers
from mwuflow.bounds.balancing import GRID_BITS, GridFlow
from mwuflow.bounds.conserving import conserve
from mwuflow.bounds.cuts import BestCut
from mwuflow.bounds.narrowing import narrow
from mwuflow.layout.graph import BlockGraph
from mwuflow.network.numbers import from_units, relative_gap

NOISY = 0.25  # the gap before balancing
SPARING = 2_000_000  # edges, above which the adjacency is not kept from round to round


class Candidate(NamedTuple):
    """What a method has after a round. Neither part needs to be feasible."""

    flow: Floats  # float32, in the scaled unit
    potential: Floats | None  # 1 at the source, 0 at the sink
    one_way: bool = False  # whether searches over one-way room are worth their cost


class Bounds:
    def __init__(self, graph: BlockGraph, cut: BestCut) -> None:
        self.graph, self.cut = graph, cut
        self.scaled, self.dead_ends = narrow(graph, cut)
        self._best: tuple[Number, GridFlow | None] = 0, None
        self._put_off: Floats | None = None

    @property
    def lower(self) -> Number:
        return self._best[0]

    @property
    def best_flow(self) -> GridFlow | None:
        return self._best[1]

    @property
    def upper(self) -> float:
        """The best cut's capacity, in the scaled unit."""
        return self.scaled.units(self.cut.capacity)

    @property
    def gap(self) -> float:
        return relative_gap(self.lower, self.cut.capacity)

    def improve(self, candidate: Candidate, eps: float) -> None:
        if candidate.potential is not None:
            self.cut.sweep_potentials(self.scaled, candidate.potential)
        if self.gap <= eps:
            return
        flow = GridFlow(self.graph, self.scaled, candidate.flow, self.cut)
        raw_gap = relative_gap(flow.lower_bound, self.cut.capacity)
        final = candidate.one_way or candidate.potential is None
        if raw_gap <= eps and candidate.potential is None:
            self._best, self._put_off = (flow.lower_bound, flow), None
        elif raw_gap > NOISY and flow.shortfall > eps / 4 and not final:
            self._put_off = candidate.flow  # a forest costs half a round, and would not succeed
        else:
            self._balance(flow, eps if candidate.one_way else 1)
        if self.gap > eps and self.graph.edge_count > SPARING:
            self.graph.forget_darts()

    def _balance(self, flow: GridFlow, one_way_above: float) -> None:
        self._put_off = None
        flow.balance()
        if relative_gap(max(flow.lower_bound, 0), self.cut.capacity) > one_way_above:
            flow.balance_one_way(self.cut)
        if (lower := flow.lower_bound) > self.lower:
            self._best = lower, flow

    def conserving_flow(self) -> tuple[Numbers, Number]:
        """The best flow on the graph's edges, conserving and acyclic, and its value."""
        if self._put_off is not None:
            self._balance(GridFlow(self.graph, self.scaled, self._put_off, self.cut), 1)
        graph, best, integral = self.graph, self._best[1], self.graph.problem.integral
        if best is None:
            return np.zeros(
                graph.edge_count, np.int64 if integral else float
            ), 0 if integral else 0.0
        conserve(graph, best.flow, best.excess, best.side)
        value = from_units(int(best.excess[graph.blocks.sinks].sum()), best.exponent, integral)
        if not isinstance(value, int):
            return np.ldexp(best.flow, best.exponent), value
        fits = best.exponent + GRID_BITS < 61
        return (best.flow if fits else best.flow.astype(object)) << best.exponent, value
