"""One solve in three stages: presolve, boost, cross over."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import TYPE_CHECKING

from mwuflow.maxflow.bounds import Candidate, Cut, Flow, first_cut, no_flow
from mwuflow.maxflow.plan import Plan
from mwuflow.maxflow.presolve import presolve
from mwuflow.maxflow.result import Stage
from mwuflow.network.numbers import relative_gap
from mwuflow.network.problem import Problem
from mwuflow.watch import Watch

if TYPE_CHECKING:
    from mwuflow.maxflow.boosting.stage import Boosting


@dataclass
class Best:
    """The best flow and cut so far, and who found them."""

    solved_by: Stage
    flow: Flow
    cut: Cut | None = None
    final: bool = False
    boosting: "Boosting | None" = None

    def within(self, eps: float) -> bool:
        near = eps and self.cut and relative_gap(self.flow.value, self.cut.capacity) <= eps
        return self.final or bool(near)


def solve(problem: Problem, plan: Plan, watch: Watch) -> Best:
    """The stages only propose. Nothing but this loop changes the bounds."""
    best = Best("presolve" if plan.presolve else "boosting", no_flow(problem))
    with watch:
        for stage, candidates in _stages(problem, plan, watch, best):
            for flow, cut, final in candidates:
                if flow and (final or flow.value > best.flow.value):
                    best.flow, best.solved_by = flow, stage
                if cut and (final or not best.cut or cut.capacity < best.cut.capacity):
                    best.cut = cut
                best.final |= final
    best.cut = best.cut or first_cut(problem)
    if not (watch.stopped or best.within(plan.eps)):
        watch.stopped = "stalled"
    return best


def _stages(
    problem: Problem, plan: Plan, watch: Watch, best: Best
) -> Iterator[tuple[Stage, Iterator[Candidate]]]:
    if plan.presolve:
        yield "presolve", presolve(problem)
        if best.within(plan.eps):
            return
    from mwuflow.maxflow.boosting.stage import Boosting  # most large solves never load these
    from mwuflow.maxflow.crossover import crossover

    best.boosting = hedge = Boosting(problem, plan)
    yield "boosting", hedge.rounds(watch)
    if plan.crossover:
        may_give_up = best.within(plan.eps) and hedge.gap > 0 and not plan.small
        yield "crossover", crossover(hedge.graph, hedge.cut, may_give_up)
