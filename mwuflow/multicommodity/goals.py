"""What a routing is for: the most growth, or the best use of money for more capacity.

A goal says who Hedge's experts are, what a routing achieves, and what prices prove. With prices p,
let W = Σ capacity · p and D = Σ demand · distance. Routing λ times the demands costs at least λD.
"""

import math
from typing import NamedTuple

import numpy as np

from mwuflow.arrays import Floats
from mwuflow.learn import Learner, hedge
from mwuflow.learn.rows import HedgeInRows
from mwuflow.multicommodity.lanes import Lanes

LIGHTEST = 1e-30  # weight; a lane at 0 would never notice that it is filling up
CRUMB = 1e-10  # of a capacity: a smaller overload is rounding


class Fit(NamedTuple):
    """What a routing achieves."""

    merit: float  # more is better, and no goal's `bound` is ever below it
    multiple: float
    spent: float = 0.0


class Growth:
    """The largest multiple that fits. Each lane is an expert, and λ ≤ W / D."""

    builds = False
    target: float | None = None
    budget = 0.0

    def __init__(self, lanes: Lanes) -> None:
        self.limited = limited = lanes.limited
        self.capacity = lanes.capacity[limited]
        self.scale = self.capacity  # the load that counts as much as a full lane
        self.give = np.zeros(len(limited))  # 1 over the most that each price can be

    def learner(self) -> Learner:
        return hedge(len(self.limited), 1.0)

    def loss(self, rise: Floats) -> Floats:
        """From the rise in each lane's exponent."""
        return -rise

    def lengths(self, weights: Floats) -> tuple[Floats, Floats]:
        """Each lane's price, and what that would be without its ceiling."""
        length = np.maximum(weights, LIGHTEST) / self.capacity
        return length, length

    def fit(self, load: Floats) -> Fit:
        worst = float((load / np.where(load > 0, self.capacity, 1)).max(initial=0))
        return Fit(*[1 / worst if worst else math.inf] * 2)

    def aim(self, before: float, fits: float) -> float:
        """The multiple to work towards."""
        return fits

    def allowed(self, price: Floats) -> Floats:
        return price

    def bound(self, worth: float, travel: float) -> float:
        return (worth + self.budget) / travel if travel else math.inf


class Expansion(Growth):
    """The least cost of a `target` multiple, or the largest multiple for a `budget`.

    A link's price lies between 0 and its cost, so it has two experts, "spare" and "full",
    or three if each direction can fill up. The cost of λ is at least λD − W.
    """

    builds = True

    def __init__(
        self, lanes: Lanes, cost: Floats, target: float | None, budget: float, traffic: float
    ) -> None:
        """`cost` is for each link, and `traffic` is the sum of the demands."""
        super().__init__(lanes)
        self.cost, self.target, self.budget = cost, target, budget
        self.link, self._way = np.divmod(self.limited, 2)
        built = self.capacity[self.capacity > 0]
        usual = min(np.median(built) if len(built) else 1, (target or math.inf) * traffic)
        self.scale = np.where(self.capacity > 0, self.capacity, usual)
        self.give = 1 / np.maximum(cost[self.link], 1e-300)
        self._absent = np.full((len(cost), 3), 1e4)  # a first loss that no expert recovers from
        self._absent[:, 0] = self._absent[self.link, 1 + self._way] = 0

    def learner(self) -> Learner:
        (learner := HedgeInRows(len(self.cost), 3)).update(self._absent)
        return learner

    def loss(self, rise: Floats) -> Floats:
        loss = np.zeros((len(self.cost), 3))
        loss[self.link, 1 + self._way] = -rise
        return loss

    def lengths(self, weights: Floats) -> tuple[Floats, Floats]:
        length = self.cost[self.link] * np.maximum(weights[self.link, 1 + self._way], LIGHTEST)
        others = weights[self.link, 0] + weights[self.link, 2 - self._way]
        return length, length / np.maximum(others, 1e-200)

    def added(self, load: Floats) -> Floats:
        """For each link, what it takes to carry this load."""
        over, added = load - self.capacity, np.zeros(len(self.cost))
        np.maximum.at(added, self.link, np.where(over > CRUMB * self.capacity, over, 0))
        return added

    def fit(self, load: Floats) -> Fit:
        if self.target is not None:
            spent = float((self.cost * self.added(self.target * load)).sum())
            return Fit(-spent, self.target, spent)
        # The cost is convex and piecewise linear in the multiple: Newton's method, from above.
        loads, limits = np.zeros((2, len(self.cost), 2))
        loads[self.link, self._way], limits[self.link, self._way] = load, self.capacity
        links, multiple, way = np.arange(len(self.cost)), math.inf, loads.argmax(axis=1)
        price = self.cost
        while slope := float((price * loads[links, way]).sum()):
            if (lower := (self.budget + (price * limits[links, way]).sum()) / slope) >= multiple:
                break
            multiple, way = float(lower), (over := lower * loads - limits).argmax(axis=1)
            price = np.where(over[links, way] > 0, self.cost, 0)
        return Fit(multiple, multiple, self.budget)

    def aim(self, before: float, fits: float) -> float:
        """It only rises, or it would swing with the prices that it sets."""
        return max(before, fits)

    def allowed(self, price: Floats) -> Floats:
        """Held to the costs. For a budget, any scale would do, and the largest is best."""
        price = np.where(self.cost[self.link] > 0, price, 0)
        share = np.bincount(self.link, price)[self.link] * self.give
        return price / (
            np.maximum(share, 1) if self.target is not None else share.max(initial=0) or 1
        )

    def bound(self, worth: float, travel: float) -> float:
        return super().bound(worth, travel) if self.target is None else worth - self.target * travel
