"""The boosting stage: each round's potentials give a cut, and its averaged flow a lower bound."""

from collections.abc import Iterator
from functools import partial

import numpy as np

from mwuflow.arrays import Numbers
from mwuflow.electrical.graph import BlockGraph
from mwuflow.electrical.laplacian import check_solver
from mwuflow.electrical.multigrid import Multigrid
from mwuflow.errors import InputError
from mwuflow.maxflow.boosting.balancing import GridFlow
from mwuflow.maxflow.boosting.feedback import Feedback
from mwuflow.maxflow.boosting.method import Proposal
from mwuflow.maxflow.boosting.narrowing import narrow
from mwuflow.maxflow.boosting.sweeps import levels_of, sweep
from mwuflow.maxflow.bounds import Candidate, Flow, no_flow
from mwuflow.maxflow.plan import Plan
from mwuflow.maxflow.recovery import conserving
from mwuflow.maxflow.trace import Seen
from mwuflow.network.numbers import from_units, relative_gap
from mwuflow.network.problem import Problem
from mwuflow.tuning import TUNING
from mwuflow.watch import OutOfTime, Watch, has_stalled


class Boosting:
    """`value` and `cut` are Hedge's own, whatever another stage has found."""

    def __init__(self, problem: Problem, plan: Plan) -> None:
        self._method, self._solver = plan.method or Feedback(), plan.solver or Multigrid()
        check_solver(self._solver)
        self.tracing = plan.trace
        self._eps = plan.eps or TUNING.handover_gap
        self._small, self._may_hand_over = plan.small, plan.crossover and not plan.small
        self.graph = BlockGraph(problem)
        self.cut, self.scaled, self.dead_ends = narrow(self.graph)
        self.value, self.stalled, self._rounds = no_flow(problem).value, False, 0

    @property
    def upper(self) -> float:
        return self.scaled.units(self.cut.capacity)

    @property
    def gap(self) -> float:
        return relative_gap(self.value, self.cut.capacity)

    @property
    def _sparing(self) -> bool:
        """Whether the flow goes unproved while that cannot close the gap. It costs half a round."""
        early = self._rounds < TUNING.careful_from[not self.scaled.wild] - 1
        return early and not (self._small or self.tracing or self._method.balanced)

    def rounds(self, watch: Watch) -> Iterator[Candidate]:
        yield Candidate(cut=self.cut)
        if not self.cut.capacity:
            return
        proposal = None
        try:
            for proposal in self._method.proposals(self, self._solver, self._eps):
                self._rounds += 1
                yield self._prove(proposal, last := self._crossover_is_faster(proposal))
                watch.record(self.value, self.cut.capacity, self.tracing and self._seen(proposal))
                if self.gap <= self._eps or last:
                    return
                idle = has_stalled(watch.history, self._method.patience, 0.1)
                if idle or self.gap < TUNING.finest_gap:
                    break
        except (KeyboardInterrupt, OutOfTime):
            if proposal and self._sparing:
                yield self._prove(proposal, last=True)
            raise
        self.stalled = True

    def _crossover_is_faster(self, proposal: Proposal) -> bool:
        """Where little of the capacity is in use, the cut is thin and already nearly right."""
        if not self._may_hand_over:
            return False
        some = slice(None, None, len(proposal.flow) // 4001 | 1)
        room = np.maximum(self.scaled.cap[some], self.scaled.back[some]).sum()
        thin = np.abs(proposal.flow[some]).sum() < TUNING.busy_share * room
        return (thin and not self.scaled.wild) or self._rounds >= TUNING.most_rounds

    def _prove(self, proposal: Proposal, last: bool) -> Candidate:
        graph, before = self.graph, self.cut.capacity
        self.cut = cut = sweep(graph, self.scaled, levels_of(graph, proposal.potential), self.cut)
        falling = relative_gap(cut.capacity, before) > TUNING.near * self._eps
        sparing = self._sparing and not last
        if self.gap <= self._eps or not cut.capacity or (sparing and falling):
            return Candidate(no_flow(graph.problem), cut)
        grid = GridFlow(graph, self.scaled, proposal.flow, cut, fill := not self._method.balanced)
        if fill and (not sparing or grid.gap < TUNING.most_mended * self._eps):
            grid.balance()
            if self._eps < grid.gap < TUNING.near * self._eps:
                grid.balance()
        if not self._small:
            graph.forget_darts()
        if not (units := grid.guaranteed):
            return Candidate(no_flow(graph.problem), cut)
        value = from_units(units, grid.exponent, graph.problem.integral)
        self.value = max(self.value, min(value, cut.capacity))
        return Candidate(
            Flow(value, partial(_recover, graph, grid.flow, grid.exponent, units)), cut
        )

    def _seen(self, proposal: Proposal) -> Seen:
        assert proposal.weights is not None and proposal.played is not None
        if (unit := self.scaled.exponent) > 1000:
            raise InputError("a trace is in floating point: scale the capacities down")
        graph = self.graph
        weights = np.abs(graph.restore(proposal.weights.astype(float)))
        flow = np.ldexp(graph.restore(proposal.played.astype(float)), unit)
        return Seen(weights, flow, proposal.potential[graph.position])


def _recover(graph: BlockGraph, flow: Numbers, exponent: int, units: int) -> Numbers:
    return conserving(graph.problem, graph.restore(flow), exponent, units)
