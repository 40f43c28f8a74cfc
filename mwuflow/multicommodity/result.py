"""The answer to a concurrent-flow problem: a routing below, and prices above."""

from __future__ import annotations

from collections.abc import Hashable, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np

from mwuflow.arrays import Floats, Ints, Numbers
from mwuflow.errors import InputError
from mwuflow.maxflow.result import Boosted, Stage
from mwuflow.multicommodity.demands import Demands
from mwuflow.multicommodity.lanes import Lanes, lanes
from mwuflow.multicommodity.prices import price_bound, thinned
from mwuflow.network.network import Network
from mwuflow.network.numbers import relative_gap
from mwuflow.tabular import EdgeTabular, directed_amounts, edge_ends
from mwuflow.watch import Progress, StopReason

LOAD_COLUMNS = "load", "utilisation", "price"
_PATHS = 50_000  # whose darts are held at once


class Routing(NamedTuple):
    """Demand k has the paths first_path[k] to first_path[k + 1], and likewise a path its darts."""

    first_path: Ints
    amount: Floats  # of each path
    first_dart: Ints
    darts: Ints

    @property
    def demand_of_path(self) -> Ints:
        counts = np.diff(self.first_path).astype(np.intp)
        return np.repeat(np.arange(len(counts)), counts)

    def on_darts(self, count: int) -> Floats:
        """What each dart carries."""
        carried, sizes = np.zeros(count), np.diff(self.first_dart).astype(np.intp)
        for first in range(0, len(sizes), _PATHS):
            some, start = slice(first, first + _PATHS), int(self.first_dart[first])
            amounts = np.repeat(self.amount[some], sizes[some])
            carried += np.bincount(self.darts[start : start + len(amounts)], amounts, count)
        return carried

    def of(self, demands: Ints) -> Routing:
        """A copy with the paths of just these demands."""
        first_path, paths = _runs(self.first_path, demands)
        first_dart, darts = _runs(self.first_dart, paths)
        return Routing(first_path, self.amount[paths], first_dart, self.darts[darts])

    @staticmethod
    def joined(parts: Sequence[Routing]) -> Routing:
        def offsets(columns: list[Any]) -> Any:
            return np.cumsum(np.concatenate([[0], *map(np.diff, columns)]), dtype=np.int64)

        first_path, amount, first_dart, darts = map(list, zip(*parts, strict=True))
        whole = np.concatenate
        return Routing(offsets(first_path), whole(amount), offsets(first_dart), whole(darts))


def _runs(first: Ints, chosen: Ints) -> tuple[Ints, Ints]:
    """Where the chosen runs start once they stand together, and their entries."""
    sizes = first[chosen + 1] - first[chosen]
    starts = np.r_[0, sizes.cumsum()]
    return starts, np.arange(starts[-1]) + np.repeat(first[chosen] - starts[:-1], sizes)


class Route(NamedTuple):
    amount: float
    nodes: list[Hashable]
    edges: list[int]


class Link(NamedTuple):
    edge: int | None  # None for a node's own capacity, and then both ends are that node
    tail: Hashable  # the dearer way, unless both share the capacity
    head: Hashable
    capacity: float
    price: float


class Bottleneck(NamedTuple):
    """Links that limit growth together: with every other link unlimited, `limit` would remain."""

    links: list[Link]  # dearest first
    limit: float


@dataclass(frozen=True, eq=False, repr=False)
class ConcurrentResult(EdgeTabular):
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
    history: tuple[Progress, ...] = ()  # Hedge's bounds after each round
    solved_by: Stage = "boosting"
    boosted: Boosted | None = None
    minimal: bool = False  # whether freeing any one link that has a price raises the multiple
    rest: ConcurrentResult | None = None  # without the pairs that are unreachable

    @property
    def exact(self) -> bool:
        """Whether the two bounds meet."""
        return self.value == self.upper_bound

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
        return self._by_edge(self.lane_load).sum(axis=1)

    @property
    def price(self) -> Floats:
        """For each edge: the most that a unit more of its capacity adds to the upper bound."""
        return self._by_edge(self.lane_price).sum(axis=1)

    @property
    def lane_utilisation(self) -> Floats:
        capacity = self.lanes.capacity
        return self.lane_load / np.where(capacity > 0, capacity, 1)

    @property
    def utilisation(self) -> Floats:
        """For each edge, that of its fuller lane."""
        return self._by_edge(self.lane_utilisation).max(axis=1)

    def _by_edge(self, per_lane: Numbers) -> Numbers:
        return per_lane.reshape(-1, 2)[: self.network.edge_count]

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
            steps = steps[steps < 2 * self.network.edge_count]
            names = [nodes[u], *nodes.named(self.lanes.node[self.lanes.head[steps]])]
            routes.append(Route(float(amount[path]), names, (steps >> 1).tolist()))
        return sorted((route for route in routes if route.amount), key=lambda route: -route.amount)

    @cached_property
    def bottleneck(self) -> Bottleneck:
        """The links that bind: if `minimal`, each one is needed. Otherwise the dearest."""
        roads, price, limit = self.lanes, self.lane_price, self.upper_bound
        if price.any() and not self.minimal:
            price, limit = thinned(
                roads.capacity,
                price,
                lambda kept: price_bound(roads, self.demands, kept)[0],
                limit,
                self.eps,
            )
        pairs, names, links = price.reshape(-1, 2), self.network.nodes, []
        for link in np.flatnonzero(pairs.any(axis=1)).tolist():
            lane = 2 * link + int(pairs[link].argmax())
            tail, head = (names[roads.node[end[lane]]] for end in (roads.tail, roads.head))
            edge = link if link < self.network.edge_count else None
            links.append(
                Link(edge, tail, head, roads.capacity.item(lane), float(pairs[link].sum()))
            )
        return Bottleneck(sorted(links, key=lambda link: -link.price), max(limit, self.upper_bound))

    def lane_columns(self) -> dict[str, Any]:
        """Where each direction has a capacity of its own, the reverse one has columns too."""
        per_lane = {"capacity": self._by_edge(self.lanes.capacity)}
        per_lane |= {name: self._by_edge(getattr(self, f"lane_{name}")) for name in LOAD_COLUMNS}
        columns = edge_ends(self.network)
        columns |= {name: ways[:, 0] for name, ways in per_lane.items()}
        if per_lane["capacity"][:, 1].any():
            columns |= {f"reverse_{name}": ways[:, 1] for name, ways in per_lane.items()}
        return columns

    def directed_amounts(self) -> dict[str, Any]:
        """For each edge, what travels its busier way, and what travels back."""
        along, against = self._by_edge(self.routing.on_darts(len(self.lanes.tail))).T
        amounts = {"amount": np.maximum(along, against), "amount_back": np.minimum(along, against)}
        return directed_amounts(self.network, along - against) | amounts

    def columns(self) -> dict[str, Any]:
        return self.lane_columns() | self.directed_amounts()

    def __repr__(self) -> str:
        ending = f", stopped={self.stopped!r}" if self.stopped else ""
        return (
            f"ConcurrentResult(value={self.value}, upper_bound={self.upper_bound}, "
            f"gap={self.gap:.3g}, rounds={self.rounds}, solved_by={self.solved_by!r}{ending})"
        )
