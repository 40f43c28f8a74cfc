"""What a failure leaves of a traffic matrix. Each search starts from the intact answer."""

import math
from itertools import combinations
from typing import NamedTuple

import numpy as np

from mwuflow.arrays import Ints
from mwuflow.compiled.threads import in_parallel
from mwuflow.errors import InputError
from mwuflow.multicommodity.demands import Demands
from mwuflow.multicommodity.goals import Growth
from mwuflow.multicommodity.result import ConcurrentResult
from mwuflow.multicommodity.routes import Routes
from mwuflow.multicommodity.search import EXACT, Boundless, search
from mwuflow.multicommodity.solve import Units
from mwuflow.planning.failing.parts import Parts
from mwuflow.planning.workers import Report
from mwuflow.watch import Watch

MOST_PAIRS = 200_000


class Left(NamedTuple):
    multiple: float  # of the demands that still have a path; 0 if there are none
    upper_bound: float
    cut_off: float  # the share of all traffic that has none


def harmful(
    intact: ConcurrentResult, parts: Parts, together: int, watch: Watch, report: Report | None
) -> tuple[dict[tuple[int, ...], Left], int]:
    """Parts that carry nothing do no harm. Also returns the number of searches."""
    total, served = intact.demands.amount.sum(), intact.rest or intact
    if not served.value:
        return {}, 0
    count = len(parts.may_fail)
    if together > 1 and math.comb(count, together) > MOST_PAIRS:
        cause = f"{math.comb(count, together):,} pairs are over the limit of {MOST_PAIRS:,}"
        raise InputError(f"{cause} for a traffic matrix: leave out --together")
    load, units = served.load, Units(served.lanes, served.demands)
    busy = [load[parts.edges([part])].any() for part in range(count)]
    cases = [case for case in combinations(range(count), together) if any(busy[p] for p in case)]
    done: list[None] = []

    def case(number: int) -> Left:
        left = _left(served, units, parts.edges(cases[number]), total)
        done.append(None)
        if report:
            report(len(done), len(cases))
        return left

    with watch:
        found = in_parallel(case, len(cases))
    if watch.stopped:
        raise KeyboardInterrupt
    unserved, least = 1 - served.demands.amount.sum() / total, served.value * (1 - 2 * EXACT)
    return {
        case: left
        for case, left in zip(cases, found, strict=True)
        if left.cut_off > unserved
        or left.upper_bound < least
        or left.multiple < least * (1 - intact.eps)
    }, len(cases)


def _left(intact: ConcurrentResult, units: Units, edges: Ints, total: float) -> Left:
    lanes, demands = units.lanes.without(edges), units.demands
    routes, goal = Routes(lanes, demands, intact.routing), Growth(lanes)
    price = intact.lane_price[goal.limited]
    served = routes.renew(1 / goal.capacity, math.inf, keep=False) < math.inf
    cut_off = float(1 - intact.demands.amount[served].sum() / total)
    if not served.any():
        return Left(0.0, 0.0, cut_off)
    if not served.all():
        demands = Demands._make(column[served] for column in demands)
        routes = Routes(lanes, demands, intact.routing.of(np.flatnonzero(served)))
    try:
        best = search(routes, goal, intact.eps, True, watch := Watch(threads=1), price=price)
    except Boundless:
        return Left(math.inf, math.inf, cut_off)
    if watch.stopped == "interrupted":
        raise KeyboardInterrupt
    return Left(*units.bounds(best), cut_off)
