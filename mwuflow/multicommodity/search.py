"""One search for the best routing: boost, then cross over."""

import math
from collections.abc import Iterable, Iterator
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

    def consider_all(self, findings: Iterable[Routed | Priced], stage: Stage) -> None:
        for found in findings:
            self.consider(found, stage)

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
    start, sizes = best.routed, []  # of the crossover, and of its programs

    def crosses() -> bool:
        small = sum(len(part.darts) for part in start.routings) <= TUNING.program_darts[goal.builds]
        return may_cross and not best.stranded and (small or not eps)

    def affordable(size: int) -> bool:
        """Hedge's own upgrade is full of crumbs, so it is worth any wait."""
        sizes.append(size)
        serves = best.gap <= eps and (best.solved_by == "crossover" or not goal.builds)
        return not (eps and serves) or sum(sizes) <= TUNING.program_entries

    enough = max(eps, TUNING.handover_gap) if may_cross else eps
    with watch:
        if price is not None:
            best.consider(priced(routes, goal, price, math.inf, keep=False), "boosting")
        for _ in _rounds(routes, goal, TUNING.first_eta[price is not None], enough, best):
            merit = min(best.routed.fit.merit, best.priced.bound)
            watch.record(*sorted(unit * abs(x) for x in (merit, best.priced.bound)))
            rounds = len(watch.history) - first
            best.boosted = Boosted(*watch.history[-1][1:3], rounds)
            if rounds <= TUNING.sparse_rounds or not goal.builds:
                start = best.routed
            ready = best.gap <= enough or rounds >= TUNING.path_rounds
            idle = has_stalled(watch.history[first:], TUNING.path_patience, 0.01)
            if best.stranded or idle or best.gap <= max(eps, EXACT) or (ready and crosses()):
                break
        if crosses():
            routes.routings = start.routings
            best.consider_all(crossover(routes, goal, watch, affordable), "crossover")
    if not (watch.stopped or best.stranded or best.gap <= max(eps, EXACT)):
        watch.stopped = "stalled"
    return best


def _rounds(routes: Routes, goal: Growth, eta: float, eps: float, best: Best) -> Iterator[None]:
    oracle = PathOracle(routes, goal, eta, eps)
    if not len(goal.limited):  # the answer is 0 or unbounded, and one search tells which
        best.consider_all(oracle(np.empty((0, 3) if goal.builds else 0)).answer, "boosting")
        yield
    for step in boost(goal.learner(), oracle):
        best.consider_all(step.reply.answer, "boosting")
        del step  # a routing is large
        yield
