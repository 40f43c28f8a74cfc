"""The crossover for paths: from Hedge's nearly best routing to the best.

Hedge has found nearly all the paths that matter, and the lanes that may fill. A linear program over
just those is small. Each demand travels on its main path, and a variable moves some of it to
another. Lanes that the answer overloads join the program, and so do paths that are shorter under
its prices, until there are none. The prices are then zero on every lane that does not bind.
"""

import math
from collections.abc import Callable, Iterator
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

_OPTIONS = {  # the finest that HiGHS takes
    "primal_feasibility_tolerance": 1e-10,
    "dual_feasibility_tolerance": 1e-10,
    "presolve": False,
}
_NUMERICAL_TROUBLE = 4
_NUDGE = 1e-7  # of the mean distance: enough to choose the roomier of two paths that tie


def crossover(
    routes: Routes, goal: Growth, watch: Watch, affordable: Callable[[int], bool] = bool
) -> Iterator[Routed | Priced]:
    """Ends when the program has nothing more to take in, or its size is not `affordable`."""
    now, watched = routed(routes, goal), np.zeros(len(goal.limited), bool)
    multiple = now.fit.multiple
    while 0 < multiple < math.inf:
        checkpoint()
        watched |= multiple * now.load > TUNING.watched_load[goal.builds] * goal.capacity
        whole = Routing.joined(routes.routings)
        program = _Program(whole, incidence(whole, routes.slot, watched), routes.amount)
        if not affordable(program.size):
            return
        if (answer := program.solve(goal, watched, multiple, watch.seconds_left)) is None:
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
    """Its variables: 1 over the multiple, shares that leave main paths, and each link's gain.

    For the simplex method, shares that come back are variables too, so that doing nothing is a
    corner to start from. The interior-point method gets negative shares instead.
    """

    def __init__(self, routing: Routing, lanes: Any, wanted: Floats) -> None:
        self._demand = demand = routing.demand_of_path
        main = np.lexsort((-routing.amount, demand))[routing.first_path[:-1]]
        self._main, self._share = main, routing.amount / wanted[demand]
        change = lanes - lanes[main[demand]]
        others = np.flatnonzero(np.diff(change.indptr))
        self._by_simplex = change.nnz < TUNING.simplex_entries
        back = others[(routing.amount[others] > 0) & self._by_simplex]
        self._moves = moves = np.r_[others, back]
        self._sign = np.where(np.arange(len(moves)) < len(others), 1.0, -1.0)
        self._change = change[moves].multiply((self._sign * wanted[demand[moves]])[:, None]).T
        self._load, self.size = routing.amount @ lanes, self._change.nnz + len(moves) + 1

    def solve(
        self, goal: Growth, watched: Bools, near: float, seconds: float
    ) -> tuple[float, Floats, Floats] | None:
        """The multiple, each path's share and the prices. `near` is a guess."""
        from scipy.optimize import linprog
        from scipy.sparse import block_array, coo_array

        scale, count, back = goal.scale[watched], len(self._moves), self._sign < 0
        split, row = np.unique(self._demand[self._moves], return_inverse=True)
        shares = coo_array((self._sign, (row, np.arange(count))), (len(split), count))
        room, moved = (
            -(goal.capacity[watched] / scale)[:, None],
            self._change.multiply(near / scale[:, None]),
        )
        blocks: list[list[Any]] = [[coo_array(room), moved], [None, shares]]
        ceilings = np.r_[-self._load * near / scale, self._share[self._main[split]]]
        objective, unit = np.r_[float(goal.target is None), np.zeros(count)], 1.0
        if isinstance(goal, Expansion):
            links, first, link = np.unique(goal.link[watched], True, True)
            entries = -scale[first][link] / scale, (np.arange(len(link)), link)
            blocks = [[*blocks[0], coo_array(entries, (len(link), len(links)))], [*blocks[1], None]]
            cost = goal.cost[links] * scale[first]
            cost /= (unit := float(np.median(cost[cost > 0])) if cost.any() else 1.0)
            objective = np.r_[objective, cost * (goal.target is not None)]
            if goal.target is None:
                blocks.append([coo_array([[-goal.budget / unit]]), None, coo_array(cost[None])])
                ceilings = np.r_[ceilings, 0]
        bounds = np.tile([0, math.inf], (len(objective), 1))
        bounds[0] = (1e-3, math.inf) if goal.target is None else 1  # maybe no lane is watched yet
        bounds[1 : 1 + count, 1] = np.where(back, self._share[self._moves], 1)
        bounds[1 : 1 + count, 0] = 0 if self._by_simplex else -self._share[self._moves]
        program, options = (
            (objective, block_array(blocks), ceilings),
            _OPTIONS | {"time_limit": seconds},
        )
        for method in ["highs-ipm", "highs-ds"][self._by_simplex :]:
            found = linprog(*program, bounds=bounds, method=method, options=options)
            if found.status != _NUMERICAL_TROUBLE:
                break
        if not found.success:
            return None
        share, dual = self._share.copy(), -found.ineqlin.marginals[: len(scale)]
        np.add.at(share, self._moves, self._sign * found.x[1 : 1 + count])
        share[self._main] += 1 - np.bincount(self._demand, share)
        price = np.zeros(len(watched))
        price[watched] = np.where(dual > 1e-13 * dual.max(initial=0), dual * unit / scale, 0)
        share[share < 1e-14] = 0
        return near / found.x[0], share, goal.allowed(price)
