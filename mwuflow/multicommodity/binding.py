"""Prune the links that have a price, until freeing any one of them raises the multiple."""

import math
from collections.abc import Iterator

import numpy as np

from mwuflow.arrays import Bools
from mwuflow.multicommodity.crossover import crossover
from mwuflow.multicommodity.demands import Demands
from mwuflow.multicommodity.goals import Growth
from mwuflow.multicommodity.oracle import Priced, Routed
from mwuflow.multicommodity.program import incidence
from mwuflow.multicommodity.result import Routing
from mwuflow.multicommodity.routes import Routes
from mwuflow.multicommodity.search import EXACT, Best
from mwuflow.watch import Watch


def pruned(
    routes: Routes, goal: Growth, demands: Demands, best: Best, watch: Watch
) -> Iterator[Priced]:
    """Prices that prove the exact multiple, each on fewer links than the last."""
    whole, price, link = Routing.joined(best.routed.routings), best.priced.price, goal.limited >> 1
    full = best.routed.fit.multiple * best.routed.load >= (1 - 1e-8) * goal.capacity
    needed: set[int] = set()
    kept = np.isin(link, link[price > 0])
    unique = _are_unique(whole, routes, kept & full)
    while not unique and (doubtful := set(link[kept].tolist()) - needed):
        needed.add(freed := min(doubtful, key=lambda e: (price[link == e].sum(), e)))
        rest, capacity = kept & (link != freed), np.full(len(routes.lanes.capacity), math.inf)
        capacity[goal.limited[rest]] = goal.capacity[rest]
        lanes = routes.lanes._replace(capacity=capacity)
        steps = crossover(Routes(lanes, demands, whole), Growth(lanes), watch)
        if found := _same_bound(steps, best.priced.bound):
            (price := np.zeros(len(link)))[rest] = found.price
            yield found._replace(price=price)
            kept = np.isin(link, link[price > 0])
            unique = _are_unique(whole, routes, kept & full)


def _same_bound(steps: Iterator[Routed | Priced], bound: float) -> Priced | None:
    last = None
    for last in steps:
        if isinstance(last, Routed) and last.fit.merit > bound * (1 + EXACT):
            return None
    return last if isinstance(last, Priced) and last.bound <= bound * (1 + EXACT) else None


def _are_unique(routing: Routing, routes: Routes, lanes: Bools) -> bool:
    """Paths in use must be equally long. That may settle the prices, and then all are needed."""
    demand, used = routing.demand_of_path, routing.amount > 0
    paths = np.flatnonzero(used & (routing.amount > 1e-7 * routes.amount[demand]))
    twins = np.flatnonzero(np.diff(demand[paths]) == 0)
    rows = incidence(routing, routes.slot, lanes)
    change = rows[paths[twins]] - rows[paths[twins + 1]]
    rank = np.linalg.matrix_rank((change.T @ change).toarray(), hermitian=True)
    return bool(rank >= lanes.sum() - 1)
