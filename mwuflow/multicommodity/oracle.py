"""The shortest-path oracle. Hedge's weights, over the capacities, are the lengths of the lanes.

The oracle adds each demand's shortest path and shifts flow towards it. A lane's loss is minus the
change in η · congestion / worst congestion, so the losses telescope and Hedge's weight on a lane is
the exponential of that very quantity. η rises whenever the paths in use are nearly shortest.

Lower bound: 1 / worst congestion. Upper bound: Σ capacity · length / Σ demand · distance.
"""

import math
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from mwuflow.arrays import Bools, Floats
from mwuflow.compiled.threads import MOST_THREADS, checkpoint, in_parallel
from mwuflow.learn import Reply
from mwuflow.multicommodity.demands import Demands
from mwuflow.multicommodity.lanes import Lanes
from mwuflow.multicommodity.paths import WORK, Roads, no_paths, renewed
from mwuflow.multicommodity.result import Routing
from mwuflow.multicommodity.shifting import add_loads, shift
from mwuflow.network.adjacency import adjacency

FIRST_ETA, ETA_GROWTH, LAST_ETA = 3.0, 1.5, 1e9
PASSES = 3
MARGIN = 0.1  # of the gap, times the mean distance: too little to shift flow for
SETTLED = 0.7  # of the gap: the most that detours may account for when η rises
LIGHTEST = 1e-30  # weight; a lane at 0 would never notice that it is filling up
GROUP_WORK = 30_000  # origins times darts that are worth a task of their own


class Attempt(NamedTuple):
    """One round's two bounds with their proofs, for the demands as the oracle was given them."""

    routings: list[Routing]  # of the groups of demands, in order
    load: Floats
    congestion: float
    distance: Floats  # of each demand
    length: Floats
    upper: float


class PathOracle:
    def __init__(self, lanes: Lanes, zones: Bools, demands: Demands) -> None:
        tail, is_open = lanes.tail.astype(np.uint32), lanes.capacity[lanes.of_dart] > 0
        ends, ways = (tail[::2].copy(), tail[1::2].copy()), (is_open[::2], is_open[1::2])
        self._roads = Roads(*adjacency(len(zones), *ends, ways), tail, zones)
        self._lane, self._capacity = lanes.of_dart.astype(np.uint32), lanes.capacity
        self.limited = np.flatnonzero(
            (lanes.capacity > 0) & (lanes.capacity < math.inf)
        )  # the experts
        self._narrowness = np.zeros(len(lanes.capacity))
        self._narrowness[self.limited] = 1 / lanes.capacity[self.limited]
        self._demands, self._groups = demands, _groups(demands, len(self._roads.dart))
        self._routings = [no_paths(len(group.amount)) for group in self._groups]
        self._eta, self._exponent = FIRST_ETA, np.zeros(len(self.limited))
        self._load, self._worst = np.zeros(len(lanes.capacity)), 0.0

    def nothing(self) -> Attempt:
        """The attempt before the first: no flow and no bound."""
        none, distance = np.zeros(len(self._capacity)), np.zeros(len(self._demands.amount))
        return Attempt(self._routings, none, math.inf, distance, none, math.inf)

    def __call__(self, weights: Floats) -> Reply:
        length = self._narrowness.copy()
        length[self.limited] *= np.maximum(weights, LIGHTEST)
        distance = self._renew(length)
        cost = float((self._demands.amount * distance).sum())
        worth = float((self._capacity[self.limited] * length[self.limited]).sum())
        upper = worth / cost if cost else math.inf
        if self._worst and cost:
            detour = 1 - cost / (length * self._load).sum()
            gap = 1 - 1 / (self._worst * upper)
            self._shift(length.copy(), MARGIN * gap * cost / self._demands.amount.sum())
            if detour <= SETTLED * gap:
                self._eta = min(self._eta * ETA_GROWTH, LAST_ETA)
        self._measure_loads()
        before = self._exponent
        self._exponent = (self._load * self._narrowness)[self.limited] * (
            self._eta / (self._worst or 1)
        )
        attempt = Attempt(self._routings, self._load, self._worst, distance, length, upper)
        return Reply(before - self._exponent, attempt)

    def _renew(self, length: Floats) -> Floats:
        along = length[self._lane[self._roads.dart]]
        found = in_parallel(
            lambda i: renewed(self._roads, along, self._groups[i], self._routings[i]),
            len(self._groups),
        )
        self._routings = [routing for routing, _ in found]
        return np.concatenate([distance for _, distance in found])

    def _shift(self, length: Floats, margin: float) -> None:
        rate, sign = self._narrowness * (self._eta / self._worst), np.zeros(len(length), np.int8)
        for _ in range(PASSES):
            for first_path, *rest in self._routings:
                stride = 1 + WORK * len(first_path) // (len(rest[-1]) + 1)
                for k in range(0, len(first_path) - 1, stride):
                    checkpoint()
                    some = first_path[k : k + stride + 1]
                    shift(some, *rest, self._lane, rate, length, sign, margin)

    def _measure_loads(self) -> None:
        loads = np.zeros((len(self._routings), len(self._load)))
        in_parallel(lambda i: add_loads(*self._routings[i], self._lane, loads[i]), len(loads))
        self._load = loads.sum(axis=0)
        self._worst = float((self._load * self._narrowness).max(initial=0))


def _groups(demands: Demands, darts: int) -> list[Demands]:
    """Runs of whole origins, to be searched side by side."""
    firsts = np.flatnonzero(np.diff(demands.origin, prepend=-1))
    count = max(1, min(MOST_THREADS, len(firsts), len(firsts) * darts // GROUP_WORK))
    cuts = [*firsts[np.arange(count) * len(firsts) // count], len(demands.amount)]
    return [Demands._make(column[a:b].copy() for column in demands) for a, b in pairwise(cuts)]
