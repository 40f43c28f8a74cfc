"""What a failure leaves of a traffic matrix. Each search starts from the intact answer."""

import itertools
import math
from typing import NamedTuple

import numpy as np

from mwuflow.arrays import Bools, Ints
from mwuflow.compiled.threads import in_parallel
from mwuflow.errors import InputError
from mwuflow.multicommodity.demands import Demands
from mwuflow.multicommodity.goals import Growth
from mwuflow.multicommodity.result import ConcurrentResult, Routing
from mwuflow.multicommodity.routes import Routes
from mwuflow.multicommodity.search import BOUNDLESS, EXACT, Boundless, search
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
    """A part that a routing does not use changes nothing by failing. Also counts the searches."""
    total, served, count = intact.demands.amount.sum(), intact.rest or intact, len(parts.may_fail)
    if len(served.unreachable) == len(served.demands.amount):
        return {}, 0
    if served.unreachable:
        raise Boundless(BOUNDLESS)
    if together > 1 and math.comb(count, 2) > MOST_PAIRS:
        cause = f"{math.comb(count, 2):,} pairs are over the limit of {MOST_PAIRS:,}"
        raise InputError(f"{cause} for a traffic matrix: leave out --together")
    units, solves = Units(served.lanes, served.demands), 0
    whole = Left(served.value, served.upper_bound, float(1 - served.demands.amount.sum() / total))
    edges = [parts.edges([part]) for part in range(count)]
    known: dict[tuple[int, ...], tuple[Left, Bools]] = {(): (whole, served.load > 0)}
    for size in range(1, together + 1):
        fewer, known, cases = known, {}, []
        for case in itertools.combinations(range(count), size):
            others = ((fewer[case[:i] + case[i + 1 :]], part) for i, part in enumerate(case))
            if alike := [other for other, part in others if not other[1][edges[part]].any()]:
                known[case] = alike[0]
            else:
                cases.append(case)
        failed = [parts.edges(case) for case in cases]
        known |= zip(cases, _each(served, units, failed, total, watch, report), strict=True)
        solves += len(cases)
    least = served.value * (1 - 2 * EXACT)
    return {
        case: left
        for case, (left, _) in known.items()
        if left.cut_off > whole.cut_off
        or left.upper_bound < least
        or left.multiple < least * (1 - intact.eps)
    }, solves


def _each(
    intact: ConcurrentResult,
    units: Units,
    failed: list[Ints],
    total: float,
    watch: Watch,
    report: Report | None,
) -> list[tuple[Left, Bools]]:
    done = itertools.count(1)

    def solve(case: int) -> tuple[Left, Bools]:
        found = _left(intact, units, failed[case], total)
        if report:
            report(next(done), len(failed))
        return found

    with watch:
        return in_parallel(solve, len(failed))
    raise KeyboardInterrupt


def _left(intact: ConcurrentResult, units: Units, edges: Ints, total: float) -> tuple[Left, Bools]:
    """And the edges that it uses."""
    used = np.zeros(intact.network.edge_count, bool)
    lanes, demands = units.lanes.without(edges), units.demands
    routes, goal = Routes(lanes, demands, intact.routing), Growth(lanes)
    price = intact.lane_price[goal.limited]
    served = routes.renew(1 / goal.capacity, math.inf, keep=False) < math.inf
    cut_off = float(1 - intact.demands.amount[served].sum() / total)
    if not served.any():
        return Left(0.0, 0.0, cut_off), used
    if not served.all():
        demands = Demands._make(column[served] for column in demands)
        routes = Routes(lanes, demands, intact.routing.of(np.flatnonzero(served)))
    try:
        best = search(routes, goal, intact.eps, True, watch := Watch(threads=1), price=price)
    except Boundless:
        return Left(math.inf, math.inf, cut_off), ~used
    if watch.stopped == "interrupted":
        raise KeyboardInterrupt
    carried = Routing.joined(best.routed.routings).on_darts(len(lanes.tail))
    return Left(*units.bounds(best), cut_off), (carried[::2] + carried[1::2])[: len(used)] > 0
