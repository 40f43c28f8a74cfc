"""The paths that all demands have now, in groups of origins that are worked on side by side."""

from collections.abc import Sequence
from itertools import pairwise

import numpy as np

from mwuflow.arrays import Floats
from mwuflow.compiled.threads import checkpoint, in_parallel
from mwuflow.multicommodity.demands import Demands
from mwuflow.multicommodity.lanes import Lanes
from mwuflow.multicommodity.paths import Renewed, Roads, no_paths, renewed
from mwuflow.multicommodity.result import Routing
from mwuflow.multicommodity.shifting import LENGTH, add_loads, shift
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
        dart = darts[entry >> 1].astype(np.uint32)
        self._roads = Roads(first, dart, to, tail, self.slot, self.slot[dart].astype(np.intp))
        trips = Demands(lanes.start[demands.origin], lanes.end[demands.destination], self.amount)
        firsts = np.flatnonzero(np.diff(trips.origin, prepend=-1))
        count = min(len(firsts) * len(darts) // TUNING.group_work, TUNING.batches * 4)
        count = max(1, min(count, len(firsts)))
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
        """Search from all origins at the same lengths. Returns the distances."""
        found = self._renew(range(len(self._groups)), np.append(length, 0), margin, keep)
        return np.concatenate([group.distance for group in found])

    def sweep(self, lanes: Floats, margin: float) -> float:
        """Renew and shift batch by batch, so that each search sees what the others have filled.

        Returns the cost of the detours that it found.
        """
        count, detours = len(self._groups), 0.0
        for batch in np.array_split(np.arange(count), min(count, TUNING.batches)):
            found = self._renew(batch.tolist(), lanes[:, LENGTH].copy(), margin, keep=False)
            for group, (_, distance, paid) in zip(batch, found, strict=True):
                detours += paid - float((distance * self._groups[group].amount).sum())
            self.shift(lanes, margin, 1, batch.tolist())
        return detours

    def _renew(
        self, groups: Sequence[int], length: Floats, margin: float, keep: bool
    ) -> list[Renewed]:
        self.routings = routings = list(self.routings)  # others may hold the old list

        def renew(i: int) -> Renewed:
            trips, old = self._groups[groups[i]], routings[groups[i]]
            found = renewed(self._roads, length, margin, keep, trips, old)
            routings[groups[i]] = found.routing
            return found

        return in_parallel(renew, len(groups))

    def shift(self, lanes: Floats, margin: float, passes: int, groups: Sequence[int] = ()) -> None:
        """By default in all groups. It works in place, so they must have been renewed."""
        routings = [self.routings[group] for group in groups] or self.routings
        active = [np.flatnonzero(np.diff(routing.first_path) > 1) for routing in routings]
        sign = np.zeros(self._slots, np.int8)
        for _ in range(passes):
            for i, routing in enumerate(routings):
                checkpoint()
                active[i] = active[i][: shift(active[i], *routing, self.slot, lanes, sign, margin)]

    def load(self) -> Floats:
        def add(half: int) -> Floats:
            load = np.zeros(self._slots)
            for routing in self.routings[half::2]:
                add_loads(*routing, self.slot, load)
            return load[:-1]

        return np.add(*in_parallel(add, 2, self.size > TUNING.part_edges))
