"""The paths that all demands have now, in groups of origins that are worked on side by side."""

from itertools import pairwise

import numpy as np

from mwuflow.arrays import Floats, Ints
from mwuflow.compiled.threads import MOST_THREADS, checkpoint, in_parallel
from mwuflow.multicommodity.demands import Demands
from mwuflow.multicommodity.lanes import Lanes
from mwuflow.multicommodity.paths import Roads, no_paths, renewed
from mwuflow.multicommodity.result import Routing
from mwuflow.multicommodity.shifting import add_loads, shift
from mwuflow.network.adjacency import adjacency
from mwuflow.tuning import TUNING


class Routes:
    """Lengths and loads are those of the limited lanes. Every change makes new `routings`."""

    def __init__(self, lanes: Lanes, demands: Demands, start: Routing | None = None) -> None:
        """Paths in `start` that are still open keep their shares."""
        darts, limited = lanes.open_darts, lanes.limited
        self.lanes, self.amount = lanes, demands.amount
        slot = np.full(len(lanes.capacity), len(limited), np.uint32)  # the last is for all others
        slot[limited] = np.arange(len(limited))
        self.slot, self._slots = slot[lanes.of_dart], len(limited) + 1
        tail, head = lanes.tail.astype(np.uint32), lanes.head.astype(np.uint32)
        ways = np.ones(len(darts), bool), np.zeros(len(darts), bool)
        first, entry, to = adjacency(len(lanes.node), tail[darts], head[darts], ways)
        self._roads = Roads(first, darts[entry >> 1].astype(np.uint32), to, tail, self.slot)
        trips = Demands(lanes.start[demands.origin], lanes.end[demands.destination], self.amount)
        firsts = np.flatnonzero(np.diff(trips.origin, prepend=-1))
        count = max(
            1, min(MOST_THREADS, len(firsts), len(firsts) * len(darts) // TUNING.group_work)
        )
        self._cuts = [*firsts[np.arange(count) * len(firsts) // count], len(self.amount)]
        self._groups = [Demands._make(x[a:b] for x in trips) for a, b in pairwise(self._cuts)]
        self.routings = [no_paths(len(group.amount)) for group in self._groups]
        if start is not None and len(start.amount):
            closed = np.ones(len(lanes.tail), bool)
            closed[darts] = False
            blocked = np.logical_or.reduceat(closed[start.darts], start.first_dart[:-1])
            self.take(start._replace(amount=np.where(blocked, 0, start.amount)))

    @property
    def size(self) -> int:
        return sum(len(routing.darts) for routing in self.routings)

    def take(self, whole: Routing) -> None:
        """Adopt a routing, with each demand's amounts scaled to add up to it."""
        demand = whole.demand_of_path
        sums = np.bincount(demand, whole.amount, len(self.amount))
        whole = whole._replace(
            amount=whole.amount / (sums + (sums == 0))[demand] * self.amount[demand]
        )
        self.routings = [whole.of(np.arange(a, b)) for a, b in pairwise(self._cuts)]

    def renew(self, length: Floats, margin: float, keep: bool) -> Floats:
        """Add the shortest paths that save `margin`; `keep` idle ones. Returns the distances."""
        length = np.append(length, 0)
        options = self._roads, length, length[self.slot[self._roads.dart]], margin, keep
        found = in_parallel(
            lambda i: renewed(*options, self._groups[i], self.routings[i]), len(self._groups)
        )
        self.routings = [routing for routing, _ in found]
        return np.concatenate([distance for _, distance in found])

    def shift(
        self, length: Floats, odds: Floats, give: Floats, rate: Floats, margin: float
    ) -> None:
        """It changes the amounts in place, so it must follow `renew`."""
        lanes = np.zeros((self._slots, 4))
        lanes[:-1] = np.c_[length, odds, give, rate]
        sign = np.zeros(self._slots, np.int8)
        active: list[Ints] = [np.flatnonzero(np.diff(r.first_path) > 1) for r in self.routings]
        for _ in range(TUNING.shift_passes):
            for group, routing in enumerate(self.routings):
                checkpoint()
                left = shift(active[group], *routing, self.slot, lanes, sign, margin)
                active[group] = active[group][:left]

    def load(self) -> Floats:
        loads = np.zeros((len(self.routings), self._slots))
        in_parallel(lambda i: add_loads(*self.routings[i], self.slot, loads[i]), len(loads))
        return loads.sum(axis=0)[:-1]
