"""The answer to a concurrent-flow problem: a routing below, and prices above."""

from collections.abc import Hashable
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np

from mwuflow.arrays import Floats, Ints
from mwuflow.errors import InputError
from mwuflow.multicommodity.demands import Demands
from mwuflow.multicommodity.lanes import Lanes, lanes
from mwuflow.multicommodity.prices import price_bound
from mwuflow.network.network import Network
from mwuflow.network.numbers import relative_gap
from mwuflow.watch import Progress, StopReason


class Routing(NamedTuple):
    """Demand k has the paths first_path[k] to first_path[k + 1], and likewise a path its darts."""

    first_path: Ints
    amount: Floats  # of each path
    first_dart: Ints
    darts: Ints


class Route(NamedTuple):
    amount: float
    nodes: list[Hashable]
    edges: list[int]


class Link(NamedTuple):
    edge: int
    tail: Hashable  # the way that is full, unless both share the capacity
    head: Hashable
    capacity: float
    price: float


class Bottleneck(NamedTuple):
    """Links that limit growth together: with every other link unlimited, `limit` would remain."""

    links: list[Link]  # dearest first
    limit: float


@dataclass(frozen=True, eq=False, repr=False)
class ConcurrentResult:
    """`value` times every demand is routed at once, and no more than `upper_bound` times can be."""

    network: Network
    demands: Demands
    duplex: bool
    value: float
    upper_bound: float
    routing: Routing  # of `value` times the demands
    lane_load: Floats
    lane_price: Floats  # scaled so that Σ capacity · price is the upper bound
    unreachable: list[tuple[Hashable, Hashable]]
    eps: float
    rounds: int
    stopped: StopReason | None = None
    history: tuple[Progress, ...] = ()  # the bounds after each round

    @property
    def gap(self) -> float:
        return relative_gap(self.value, self.upper_bound)

    @property
    def converged(self) -> bool:
        return self.stopped is None

    @cached_property
    def lanes(self) -> Lanes:
        return lanes(self.network, self.duplex)

    @property
    def load(self) -> Floats:
        """For each edge, both directions together."""
        return self.lane_load.reshape(-1, 2).sum(axis=1)

    @property
    def price(self) -> Floats:
        """For each edge: the most that a unit more of its capacity adds to the upper bound."""
        return self.lane_price.reshape(-1, 2).sum(axis=1)

    @property
    def lane_utilisation(self) -> Floats:
        capacity = self.lanes.capacity
        return self.lane_load / np.where(capacity > 0, capacity, 1)

    @property
    def utilisation(self) -> Floats:
        """For each edge, that of its fuller lane."""
        return self.lane_utilisation.reshape(-1, 2).max(axis=1)

    def paths(self, origin: Hashable, destination: Hashable) -> list[Route]:
        """How this demand travels, largest share first."""
        nodes, (first_path, amount, first_dart, darts) = self.network.nodes, self.routing
        u, v = nodes.index(origin), nodes.index(destination)
        low, high = np.searchsorted(self.demands.origin, [u, u + 1])
        k = low + np.searchsorted(self.demands.destination[low:high], v)
        if k == high or self.demands.destination[k] != v:
            raise InputError(f"there is no demand from {origin!r} to {destination!r}")
        routes = []
        for path in range(first_path[k], first_path[k + 1]):
            steps = darts[first_dart[path] : first_dart[path + 1]]
            names = [nodes[u], *nodes.named(self.lanes.head[steps])]
            routes.append(Route(float(amount[path]), names, (steps >> 1).tolist()))
        return sorted((route for route in routes if route.amount), key=lambda route: -route.amount)

    @cached_property
    def bottleneck(self) -> Bottleneck:
        """The dearest links, as few as prove nearly the same bound by their prices alone."""
        capacity, price = self.lanes.capacity, self.lane_price
        priced = np.flatnonzero(price > 0)
        worth = capacity[priced] * price[priced]
        kept, limit = priced[:0], self.upper_bound
        for negligible in (0.03, 1e-3, 1e-5, 0) if len(priced) else ():
            kept = priced[worth >= negligible * worth.max()]
            alone = np.zeros_like(price)
            alone[kept] = price[kept]
            limit = price_bound(self.network, self.lanes, self.demands, alone)[0]
            if limit <= self.upper_bound * (1 + max(self.eps, 0.01)):
                break
        names, (_, _, tail, head) = self.network.nodes, self.lanes
        links = [
            Link(
                lane >> 1,
                names[tail[lane]],
                names[head[lane]],
                float(capacity[lane]),
                float(price[lane]),
            )
            for lane in kept[np.argsort(-price[kept], kind="stable")].tolist()
        ]
        return Bottleneck(links, limit)

    def __repr__(self) -> str:
        ending = f", stopped={self.stopped!r}" if self.stopped else ""
        return (
            f"ConcurrentResult(value={self.value}, upper_bound={self.upper_bound}, "
            f"gap={self.gap:.3g}, rounds={self.rounds}{ending})"
        )
