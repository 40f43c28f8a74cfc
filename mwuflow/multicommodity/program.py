"""The crossover's linear program over some paths and some lanes, for HiGHS."""

import math
from typing import Any

import numpy as np

from mwuflow.arrays import Bools, Floats, Ints
from mwuflow.multicommodity.goals import Expansion, Growth
from mwuflow.multicommodity.result import Routing
from mwuflow.tuning import TUNING

_OPTIONS = {  # the finest that HiGHS takes
    "primal_feasibility_tolerance": 1e-10,
    "dual_feasibility_tolerance": 1e-10,
    "presolve": False,
}
_NUMERICAL_TROUBLE = 4
LEAP = 1000  # of the multiple in one program, which may watch no lane that limits it


def incidence(routing: Routing, slot: Ints, chosen: Bools) -> Any:
    """A sparse matrix with a row for each path, and a column for each chosen lane."""
    from scipy.sparse import csr_array

    column = np.append(np.where(chosen, chosen.cumsum() - 1, -1), -1).astype(np.int32)[slot]
    on = np.flatnonzero((column >= 0)[routing.darts])
    entries = np.ones(len(on)), column[routing.darts[on]], np.searchsorted(on, routing.first_dart)
    return csr_array(entries, shape=(len(routing.amount), int(chosen.sum())))


class Program:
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
        self, goal: Growth, watched: Bools, near: float, zoom: float, seconds: float
    ) -> tuple[float, Floats, Floats] | None:
        """The multiple, each path's share and the prices. `near` is a guess at the first.

        HiGHS solves for the change from there times `zoom`, which sharpens a nearly right answer.
        """
        from scipy.sparse import block_array, coo_array

        scale, count, own = goal.scale[watched], len(self._moves), self._share[self._moves]
        moved = self._change.multiply(near / scale[:, None])
        split, row = np.unique(self._demand[self._moves], return_inverse=True)
        shares = coo_array((self._sign, (row, np.arange(count))), (len(split), count))
        room = coo_array(-(goal.capacity[watched] / scale)[:, None])
        blocks: list[list[Any]] = [[room, moved], [None, shares]]
        ceilings = np.r_[-self._load * near / scale, self._share[self._main[split]]]
        objective, unit = np.r_[float(goal.target is None), np.zeros(count)], 1.0
        if isinstance(goal, Expansion):
            gains, cost, unit = _gains(goal, watched)
            blocks = [[*blocks[0], gains], [*blocks[1], None]]
            objective = np.r_[objective, cost * (goal.target is not None)]
            if goal.target is None:
                blocks.append([coo_array([[-goal.budget / unit]]), None, coo_array(cost[None])])
                ceilings = np.r_[ceilings, 0]
        bounds = np.tile([0, math.inf], (len(objective), 1))
        bounds[0] = (1 / LEAP, math.inf) if goal.target is None else 1
        bounds[1 : 1 + count, 0] = 0 if self._by_simplex else -own
        bounds[1 : 1 + count, 1] = np.where(self._sign < 0, own, 1)
        matrix, bounds[0] = block_array(blocks, format="csc"), bounds[0] - 1
        ceilings -= matrix[:, [0]].toarray().ravel()
        found = self._by_highs((objective, matrix, zoom * ceilings), zoom * bounds, seconds)
        if not found.success:
            return None
        share, dual = self._share.copy(), -found.ineqlin.marginals[: len(scale)]
        np.add.at(share, self._moves, self._sign * found.x[1 : 1 + count] / zoom)
        share[self._main] += 1 - np.bincount(self._demand, share)
        share[share < 1e-14] = 0
        price = np.zeros(len(watched))
        price[watched] = np.where(dual > 1e-13 * dual.max(initial=0), dual * unit / scale, 0)
        return near / (1 + found.x[0] / zoom), share, goal.allowed(price)

    def _by_highs(self, program: Any, bounds: Floats, seconds: float) -> Any:
        from scipy.optimize import linprog

        options = _OPTIONS | {"time_limit": seconds}
        for method in ["highs-ipm", "highs-ds"][self._by_simplex :]:
            found = linprog(*program, bounds=bounds, method=method, options=options)
            if found.status != _NUMERICAL_TROUBLE:
                break
        return found


def _gains(goal: Expansion, watched: Bools) -> tuple[Any, Floats, float]:
    """A column for each watched link, its cost, and the unit of those costs."""
    from scipy.sparse import coo_array

    links, first, link = np.unique(goal.link[watched], True, True)
    scale = goal.scale[watched]
    entries = -scale[first][link] / scale, (np.arange(len(link)), link)
    cost = goal.cost[links] * scale[first]
    unit = float(np.median(cost[cost > 0])) if cost.any() else 1.0
    return coo_array(entries, (len(link), len(links))), cost / unit, unit
