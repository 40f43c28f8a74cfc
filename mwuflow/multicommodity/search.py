"""One search for the best routing: boost, then cross over."""

import math
from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from mwuflow.arrays import Floats
from mwuflow.claims import TOLERANCE
from mwuflow.errors import InputError
from mwuflow.learn import boost
from mwuflow.maxflow.result import Boosted, Stage
from mwuflow.multicommodity.crossover import crossover
from mwuflow.multicommodity.goals import Fit, Growth
from mwuflow.multicommodity.oracle import PathOracle, Priced, Routed, priced
from mwuflow.multicommodity.routes import Routes
from mwuflow.network.numbers import relative_gap
from mwuflow.tuning import TUNING
from mwuflow.watch import Watch, has_stalled

EXACT = TOLERANCE / 2
BOUNDLESS = "growth is unbounded: every demand has a path that nothing limits"


class Boundless(InputError):
    """Every demand has a path that nothing limits."""


@dataclass
class Best:
    """The best routing and the best prices so far."""

    routed: Routed
    priced: Priced
    solved_by: Stage = "boosting"
    boosted: Boosted | None = None

    @staticmethod
    def nothing(routes: Routes, goal: Growth) -> "Best":
        none, free = np.zeros(len(goal.limited)), 0.0 if goal.target is not None else math.inf
        fit = Fit(-math.inf if goal.target is not None else 0.0, 0.0)
        return Best(Routed(fit, routes.routings, none), Priced(free, none, 0 * routes.amount, 0.0))

    @property
    def gap(self) -> float:
        merit = self.routed.fit.merit
        return relative_gap(merit, self.priced.bound) if merit > -math.inf else 1.0

    @property
    def stranded(self) -> bool:
        return self.priced.travel == math.inf

    def consider(self, found: Routed | Priced, stage: Stage) -> None:
        """The crossover wins a tie, as its answers have no crumbs."""
        tie = EXACT / 100 if stage == "crossover" else 0
        if isinstance(found, Priced):
            if _at_most(found.bound, self.priced.bound, tie):
                self.priced = found
        elif found.fit.merit == math.inf and not self.stranded:
            raise Boundless(BOUNDLESS)
        elif _at_most(self.routed.fit.merit, found.fit.merit, tie):
            self.routed, self.solved_by = found, stage


def _at_most(low: float, high: float, tie: float) -> bool:
    return low <= high or math.isclose(low, high, rel_tol=tie)


def search(
    routes: Routes,
    goal: Growth,
    eps: float,
    may_cross: bool,
    watch: Watch,
    unit: float = 1.0,
    price: Floats | None = None,
) -> Best:
    """`unit` is that of the bounds in the history. A warm search has a `price` to try."""
    best, first = Best.nothing(routes, goal), len(watch.history)

    def crosses() -> bool:
        return may_cross and not best.stranded and (not eps or routes.size <= TUNING.program_darts)

    with watch:
        if price is not None:
            best.consider(priced(routes, goal, price, math.inf, keep=False), "boosting")
        for found in _rounds(routes, goal, TUNING.first_eta[price is not None]):
            for each in found[::-1]:
                best.consider(each, "boosting")
            merit = min(best.routed.fit.merit, best.priced.bound)
            watch.record(*sorted(unit * abs(x) for x in (merit, best.priced.bound)))
            rounds = len(watch.history) - first
            best.boosted = Boosted(*watch.history[-1][1:3], rounds)
            ready = best.gap <= TUNING.handover_gap or rounds >= TUNING.path_rounds
            if best.stranded or best.gap <= max(eps, EXACT) or (ready and crosses()):
                break
            if rounds > TUNING.path_patience and has_stalled(
                watch.history, TUNING.path_patience, 0.01
            ):
                break
        if crosses():
            routes.routings = best.routed.routings
            budget = TUNING.program_work if best.gap <= eps else math.inf
            for each in crossover(routes, goal, watch, budget if eps else math.inf):
                best.consider(each, "crossover")
    if not (watch.stopped or best.stranded or best.gap <= max(eps, EXACT)):
        watch.stopped = "stalled"
    return best


def _rounds(routes: Routes, goal: Growth, eta: float) -> Iterator[tuple[Routed, Priced]]:
    oracle = PathOracle(routes, goal, eta)
    if not len(goal.limited):  # the answer is 0 or unbounded, and one search tells which
        yield oracle(np.empty((0, 3) if goal.cost is not None else 0)).answer
    for step in boost(goal.learner(), oracle):
        yield step.reply.answer
