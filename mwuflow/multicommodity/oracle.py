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
from mwuflow.multicommodity.shifting import GIVE, LENGTH, ODDS, RATE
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
    """Its answer is a routing and, in the rounds that prove a bound, prices."""

    def __init__(self, routes: Routes, goal: Growth, eta: float, eps: float) -> None:
        self._routes, self._goal, self._eta, self._eps = routes, goal, eta, eps
        self._exponent, self._margin = np.zeros(len(goal.limited)), 0.0
        self._now: Routed | None = None
        self._multiple = 0.0  # of the demands, at which the overloads are taken
        self._since_proof = math.inf

    def __call__(self, weights: Floats) -> Reply:
        routes, goal, prices, near = self._routes, self._goal, None, False
        lanes = np.zeros((len(goal.limited) + 1, 4))
        lanes[:-1, LENGTH], lanes[:-1, ODDS] = goal.lengths(weights)
        if self._now and 0 < self._multiple < math.inf:
            lanes[:-1, GIVE], lanes[:-1, RATE] = goal.give, self._eta * self._multiple / goal.scale
            near = self._improve(self._now, lanes) <= TUNING.hope * self._eps
        self._since_proof += 1
        if self._since_proof >= TUNING.proof_rounds[near]:
            price = goal.allowed(lanes[:-1, LENGTH].copy())
            prices, self._since_proof = priced(routes, goal, price, self._margin, keep=False), 0
        self._now = (now := routed(routes, goal))._replace(routings=[])
        self._multiple = goal.aim(self._multiple, now.fit.multiple)
        before, multiple = self._exponent, self._multiple if self._multiple < math.inf else 0
        self._exponent = self._eta * (multiple * now.load - goal.capacity) / goal.scale
        return Reply(goal.loss(self._exponent - before), (prices, now) if prices else (now,))

    def _improve(self, now: Routed, lanes: Floats) -> float:
        """Returns the gap as these prices would show it."""
        routes, goal, multiple = self._routes, self._goal, self._multiple
        length = lanes[:-1, LENGTH].copy()
        # What the prices say is lost: on longer paths than need be, and in all.
        paid = float((length * now.load).sum())
        detours = routes.sweep(lanes, self._margin)
        gap = (now.fit.spent + (length * goal.capacity).sum()) / multiple - paid + detours
        self._margin = max(0.0, TUNING.shift_margin * gap / routes.amount.sum())
        routes.shift(lanes, self._margin, TUNING.shift_passes)
        if detours <= TUNING.settled * gap:
            self._eta = min(self._eta * TUNING.eta_growth, LAST_ETA)
        whole = paid if goal.target is None else now.fit.spent / multiple
        return float(gap / whole) if whole else 0.0
