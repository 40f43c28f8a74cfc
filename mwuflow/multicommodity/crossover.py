"""The crossover for paths: from Hedge's nearly best routing to the best.

Hedge has found nearly all the paths that matter, and the lanes that may fill. A linear program over
just those is small. Each demand travels on its main path, and a variable moves some of it to
another. Lanes that the answer overloads join the program, and so do paths that are shorter under
its prices, until there are none. The prices are then zero on every lane that does not bind.
"""

import math
from collections.abc import Iterator
from typing import Any

import numpy as np

from mwuflow.arrays import Bools, Floats, Ints
from mwuflow.compiled.threads import checkpoint
from mwuflow.multicommodity.goals import Expansion, Growth
from mwuflow.multicommodity.oracle import Priced, Routed, priced, routed
from mwuflow.multicommodity.result import Routing
from mwuflow.multicommodity.routes import Routes
from mwuflow.tuning import TUNING
from mwuflow.watch import Watch

_TOLERANCE = 1e-10  # the finest that HiGHS takes
_NUDGE = 1e-7  # of the mean distance: enough to choose the roomier of two paths that tie


def crossover(
    routes: Routes, goal: Growth, watch: Watch, budget: float = math.inf
) -> Iterator[Routed | Priced]:
    """Ends when the program has nothing more to take in, or once it has read `budget` entries."""
    now, watched = routed(routes, goal), np.zeros(len(goal.limited), bool)
    multiple = now.fit.multiple
    while 0 < multiple < math.inf:
        checkpoint()
        watched |= multiple * now.load > TUNING.watched_load * goal.capacity
        whole = Routing.joined(routes.routings)
        program = _Program(whole, incidence(whole, routes.slot, watched), routes.amount)
        if (budget := budget - program.size) < 0:
            return
        if (answer := program.solve(goal, watched, multiple, watch)) is None:
            return checkpoint()
        multiple, amount, price = answer
        routes.take(whole._replace(amount=amount))
        yield (now := routed(routes, goal))
        fullness = np.minimum(multiple * now.load / goal.scale, 1)
        nudge = (0.01 + fullness**8) / goal.scale
        mean = float((price * now.load).sum())
        nudge *= _NUDGE * mean / ((nudge * now.load).sum() or 1)
        size, margin = routes.size, 100 * _NUDGE * mean / routes.amount.sum()
        yield priced(routes, goal, goal.allowed(price + nudge), margin, keep=True)
        if routes.size == size and not (multiple * now.load > goal.capacity)[~watched].any():
            yield priced(routes, goal, price, 1e-4 * _NUDGE * margin, keep=True)
            if routes.size == size:
                return


def incidence(routing: Routing, slot: Ints, chosen: Bools) -> Any:
    """A sparse matrix with a row for each path, and a column for each chosen lane."""
    from scipy.sparse import csr_array

    column = np.append(np.where(chosen, chosen.cumsum() - 1, -1), -1).astype(np.int32)[slot]
    on = np.flatnonzero((column >= 0)[routing.darts])
    entries = np.ones(len(on)), column[routing.darts[on]], np.searchsorted(on, routing.first_dart)
    return csr_array(entries, shape=(len(routing.amount), int(chosen.sum())))


class _Program:
    """The variables are the multiple, each other path's share of it, and what each link gains."""

    def __init__(self, routing: Routing, lanes: Any, wanted: Floats) -> None:
        self._demand = demand = routing.demand_of_path
        self._main = main = np.lexsort((-routing.amount, demand))[routing.first_path[:-1]]
        change = lanes - lanes[main[demand]]
        self._others = others = np.flatnonzero(np.diff(change.indptr))
        self._load = wanted @ lanes[main]
        self._change = change[others].multiply(wanted[demand[others], None]).T
        self.size = (self._change.nnz + len(others)) * len(self._load)

    def solve(
        self, goal: Growth, watched: Bools, near: float, watch: Watch
    ) -> tuple[float, Floats, Floats] | None:
        """The multiple, each path's share and the prices. `near` is the multiple's unit."""
        from scipy import optimize, sparse

        def ones(rows: Ints, columns: Ints) -> Any:
            shape = rows.max(initial=-1) + 1, columns.max(initial=-1) + 1
            return sparse.coo_array((np.ones(len(rows)), (rows, columns)), shape)

        scale, count = goal.scale[watched], len(self._others)
        split, row = np.unique(self._demand[self._others], return_inverse=True)
        lanes = sparse.hstack([self._load[:, None], self._change]).multiply(near / scale[:, None])
        shares = sparse.hstack([-np.ones((len(split), 1)), ones(row, np.arange(count))])
        blocks, limits = [[lanes], [shares]], np.r_[goal.capacity[watched] / scale, 0 * split]
        objective, unit = np.r_[-1, np.zeros(count)], 1.0
        if isinstance(goal, Expansion):
            links, first, link = np.unique(goal.link[watched], True, True)
            gain = ones(np.arange(len(link)), link).multiply(-(scale[first][link] / scale)[:, None])
            cost = goal.cost[links] * scale[first]
            cost /= (unit := float(np.median(cost[cost > 0])) if cost.any() else 1.0)
            blocks, objective = [[lanes, gain], [shares, None]], np.r_[0 * objective, cost]
            if goal.target is None:
                blocks, limits = [*blocks, [None, cost[None]]], np.r_[limits, goal.budget / unit]
                objective = np.r_[-1, np.zeros(count + len(cost))]
        bounds = np.tile([0, math.inf], (len(objective), 1))
        bounds[0] = (0, 1e3) if goal.target is None else 1  # for now no lane may be watched
        options = dict.fromkeys(
            ["primal_feasibility_tolerance", "dual_feasibility_tolerance"], _TOLERANCE
        )
        options |= {"time_limit": watch.seconds_left}
        matrix = sparse.block_array(blocks)
        found = optimize.linprog(
            objective, matrix, limits, bounds=bounds, method="highs-ds", options=options
        )
        if not found.success:
            return None
        share, dual = np.zeros(len(self._demand)), -found.ineqlin.marginals[: len(scale)]
        share[self._others] = found.x[1 : 1 + count] / found.x[0]
        share[self._main] = 1 - np.bincount(self._demand, share)
        price = np.zeros(len(watched))
        price[watched] = np.where(dual > 1e-13 * dual.max(initial=0), dual * unit / scale, 0)
        return near * found.x[0], np.where(share > 1e-14, share, 0), goal.allowed(price)
