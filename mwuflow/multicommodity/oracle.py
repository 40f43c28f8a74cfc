"""The shortest-path oracle. Hedge's weights give the lengths of the lanes.

The oracle adds each demand's shortest path and shifts flow towards it. A lane's loss is minus the
change in η · overload / capacity, so the losses telescope and Hedge's weight on a lane is the
exponential of that very quantity. η rises whenever the paths in use are nearly shortest.
"""

import math
from typing import NamedTuple

import numpy as np

from mwuflow.arrays import Floats
from mwuflow.learn import Reply
from mwuflow.multicommodity.goals import Fit, Growth
from mwuflow.multicommodity.result import Routing
from mwuflow.multicommodity.routes import Routes
from mwuflow.tuning import TUNING

LAST_ETA = 1e9


class Routed(NamedTuple):
    """A routing of the demands themselves, and what it achieves."""

    fit: Fit
    routings: list[Routing]
    load: Floats  # on the limited lanes


class Priced(NamedTuple):
    bound: float
    price: Floats  # of the limited lanes
    distance: Floats  # of each demand
    travel: float  # Σ demand · distance


def routed(routes: Routes, goal: Growth) -> Routed:
    return Routed(goal.fit(load := routes.load()), routes.routings, load)


def priced(routes: Routes, goal: Growth, price: Floats, margin: float, keep: bool) -> Priced:
    """The search that proves the bound also renews the routes."""
    distance = routes.renew(price, margin, keep)
    travel, worth = float((routes.amount * distance).sum()), float((goal.capacity * price).sum())
    return Priced(goal.bound(worth, travel), price, distance, travel)


class PathOracle:
    def __init__(self, routes: Routes, goal: Growth, eta: float) -> None:
        self._routes, self._goal, self._eta = routes, goal, eta
        self._exponent, self._margin = np.zeros(len(goal.limited)), 0.0
        self._now: Routed | None = None
        self._multiple = 0.0  # of the demands, at which the overloads are taken

    def __call__(self, weights: Floats) -> Reply:
        routes, goal = self._routes, self._goal
        length, odds = goal.lengths(weights)
        prices = priced(routes, goal, length, self._margin, keep=False)
        if self._now and 0 < (multiple := self._multiple) < math.inf:
            (_, _, spent), _, load = self._now
            # What the prices say is lost: on longer paths than need be, and in all.
            detours = (length * load).sum() - prices.travel
            gap = (spent + (length * goal.capacity).sum()) / multiple - prices.travel
            self._margin = max(0.0, TUNING.shift_margin * gap / routes.amount.sum())
            routes.shift(length, odds, goal.give, self._eta * multiple / goal.scale, self._margin)
            if detours <= TUNING.settled * gap:
                self._eta = min(self._eta * TUNING.eta_growth, LAST_ETA)
        self._now = now = routed(routes, goal)
        self._multiple = goal.aim(self._multiple, now.fit.multiple)
        before, multiple = self._exponent, min(self._multiple, 1e300)
        self._exponent = self._eta * (multiple * now.load - goal.capacity) / goal.scale
        return Reply(goal.loss(self._exponent - before), (now, prices))
