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
from mwuflow.maxflow.crossover import Start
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
        self._latest: Proposal | None = None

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
            self._latest, self._rounds = proposal, self._rounds + 1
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

    def hand_over(self) -> Start:
        """With a thin cut the crossover does best from no flow. This frees the rest."""
        graph, start = self.graph, Start(self.graph.position)
        if self._may_hand_over and self._latest and not self._has_thin_cut(self._latest):
            start = Start(graph.position, graph.restore(self._latest.flow), self.scaled.exponent)
        del self.graph, self.scaled, self._latest
        return start

    def _crossover_is_faster(self, proposal: Proposal) -> bool:
        late = self._rounds >= TUNING.most_rounds
        return self._may_hand_over and (late or self._has_thin_cut(proposal))

    def _has_thin_cut(self, proposal: Proposal) -> bool:
        some = slice(None, None, len(proposal.flow) // 4001 | 1)
        flow, cap, back = proposal.flow[some], self.scaled.cap[some], self.scaled.back[some]
        return bool(np.mean((2 * flow > cap) | (2 * flow < -back)) < TUNING.busy_share)

    def _prove(self, proposal: Proposal) -> tuple[Flow, Cut]:
        graph, scaled, eps = self.graph, self.scaled, self._eps
        cut = sweep(graph, scaled, levels_of(graph, proposal.potential), self.cut)
        if relative_gap(self.value, cut.capacity) <= eps:
            return no_flow(graph.problem), cut
        grid = GridFlow(graph, scaled, proposal.flow, cut)
        if grid.gap <= TUNING.noisy_gap or grid.shortfall <= eps / 4 or self._rounds > 2:
            grid.balance()
        if graph.edge_count > TUNING.sparing_edges:
            graph.forget_darts()
        units = grid.guaranteed
        recover = partial(_recover, graph, grid.flow, grid.exponent, units)
        return Flow(from_units(units, grid.exponent, graph.problem.integral), recover), cut


def _recover(graph: BlockGraph, flow: Numbers, exponent: int, units: int) -> Numbers:
    return conserving(graph.problem, graph.restore(flow), exponent, units)
