"""The boosting stage: each round's potentials give a cut, and its averaged flow a lower bound."""

from collections.abc import Iterator
from functools import partial

import numpy as np

from mwuflow.arrays import Numbers
from mwuflow.electrical.graph import BlockGraph
from mwuflow.electrical.laplacian import check_solver
from mwuflow.electrical.multigrid import Multigrid
from mwuflow.maxflow.boosting.balancing import GridFlow
from mwuflow.maxflow.boosting.feedback import Feedback
from mwuflow.maxflow.boosting.method import Proposal
from mwuflow.maxflow.boosting.narrowing import narrow
from mwuflow.maxflow.boosting.sweeps import levels_of, sweep
from mwuflow.maxflow.bounds import Candidate, Cut, Flow, no_flow
from mwuflow.maxflow.plan import Plan
from mwuflow.maxflow.recovery import conserving
from mwuflow.network.numbers import from_units, relative_gap
from mwuflow.network.problem import Problem
from mwuflow.tuning import TUNING
from mwuflow.watch import Watch, has_stalled


class Boosting:
    """`value` and `cut` are Hedge's own, whatever another stage has found."""

    def __init__(self, problem: Problem, plan: Plan) -> None:
        self._method, self._solver = plan.method or Feedback(), plan.solver or Multigrid()
        check_solver(self._solver)
        self._eps = plan.eps or TUNING.handover_gap
        self._may_hand_over = plan.crossover and not plan.small
        self.graph = BlockGraph(problem)
        self.cut, self.scaled, self.dead_ends = narrow(self.graph)
        self.value, self.stalled, self._rounds = no_flow(problem).value, False, 0

    @property
    def upper(self) -> float:
        return self.scaled.units(self.cut.capacity)

    @property
    def gap(self) -> float:
        return relative_gap(self.value, self.cut.capacity)

    def rounds(self, watch: Watch) -> Iterator[Candidate]:
        yield Candidate(cut=self.cut)
        if not self.cut.capacity:
            return
        for proposal in self._method.proposals(self, self._solver, self._eps):
            self._rounds += 1
            flow, self.cut = self._prove(proposal)
            self.value = max(self.value, min(flow.value, self.cut.capacity))
            yield Candidate(flow, self.cut)
            watch.record(self.value, self.cut.capacity)
            if self.gap <= self._eps or self._crossover_is_faster(proposal):
                return
            idle = has_stalled(watch.history, self._method.patience, 0.1)
            if idle or self.gap < TUNING.finest_gap:
                break
        self.stalled = True

    def _crossover_is_faster(self, proposal: Proposal) -> bool:
        """Where little of the capacity is in use, the cut is thin and already nearly right."""
        if not self._may_hand_over:
            return False
        some = slice(None, None, len(proposal.flow) // 4001 | 1)
        room = np.maximum(self.scaled.cap[some], self.scaled.back[some]).sum()
        thin = np.abs(proposal.flow[some]).sum() < TUNING.busy_share * room
        wild = self.scaled.one_way or self.scaled.spread  # there the first cuts can be far off
        return (thin and not wild) or self._rounds >= TUNING.most_rounds

    def _prove(self, proposal: Proposal) -> tuple[Flow, Cut]:
        graph, scaled, eps = self.graph, self.scaled, self._eps
        cut = sweep(graph, scaled, levels_of(graph, proposal.potential), self.cut)
        if relative_gap(self.value, cut.capacity) <= eps:
            return no_flow(graph.problem), cut
        grid = GridFlow(graph, scaled, proposal.flow, cut)
        # Balancing costs half a round, so while the gap is wide every other round does without.
        hopeful = self.gap < TUNING.wide_gap or grid.guaranteed
        if hopeful or self._rounds % 2 or self._crossover_is_faster(proposal):
            grid.balance()
        if graph.edge_count > TUNING.sparing_edges:
            graph.forget_darts()
        units = grid.guaranteed
        recover = partial(_recover, graph, grid.flow, grid.exponent, units)
        return Flow(from_units(units, grid.exponent, graph.problem.integral), recover), cut


def _recover(graph: BlockGraph, flow: Numbers, exponent: int, units: int) -> Numbers:
    return conserving(graph.problem, graph.restore(flow), exponent, units)
