"""`concurrent_flow`: boost the shortest-path oracle until its two bounds are close enough."""

import math
from collections.abc import Callable, Iterator
from typing import Any

import numpy as np

from mwuflow.arrays import Floats, frozen
from mwuflow.errors import InputError
from mwuflow.learn import Reply, boost, hedge
from mwuflow.limits import check_limits
from mwuflow.multicommodity.demands import as_demands
from mwuflow.multicommodity.lanes import lanes
from mwuflow.multicommodity.oracle import Attempt, PathOracle
from mwuflow.multicommodity.result import ConcurrentResult, Routing
from mwuflow.network.convert import as_network
from mwuflow.network.network import Capacity
from mwuflow.network.numbers import relative_gap
from mwuflow.watch import Interrupted, Progress, Watch, has_stalled

PATIENCE = 3000  # rounds in which the gap must close by a hundredth
MOST_DECADES, FARTHEST_DECADE = 130, 290  # that the numbers may span, and lie from 1


def concurrent_flow(
    graph: Any,
    demands: Any,
    eps: float = 0.01,
    time_limit: float | None = None,
    *,
    capacity: Capacity | None = None,
    default_capacity: float | None = None,
    unit: bool = False,
    directed: bool | None = None,
    duplex: bool = False,
    callback: Callable[[Progress], object] | None = None,
    threads: int | None = None,
) -> ConcurrentResult:
    """The largest multiple of all demands that can be routed at once, to within `eps`.

    `demands` are (origin, destination, amount) triples, a table of them, or a square matrix. Both
    directions share an undirected edge's capacity, unless `duplex` gives each its own. The other
    options are those of `max_flow`.
    """
    check_limits(eps, time_limit, threads)
    watch = Watch(time_limit, callback, threads)
    if eps == 0:
        raise InputError("concurrent flow has no exact mode: eps must be above 0")
    network = as_network(graph, directed).using(
        capacity, default_capacity=default_capacity, unit=unit
    )
    roads, wanted = lanes(network, duplex), as_demands(network.nodes, demands)
    if not len(wanted.amount):
        raise InputError("there is no demand between two different nodes, so growth is unbounded")

    # In units that make the largest capacity and the largest demand 1, so that nothing overflows.
    widest, largest = _units(roads.capacity, wanted.amount)
    zones = np.zeros(network.node_count, bool) if network.zones is None else network.zones
    oracle = PathOracle(
        roads._replace(capacity=roads.capacity / widest),
        zones,
        wanted._replace(amount=wanted.amount / largest),
    )
    best = _Best(oracle.nothing(), widest / largest)
    with watch:
        for reply in _replies(oracle):
            best.consider(reply.answer)
            watch.record(best.lower, best.upper)
            if relative_gap(best.lower, best.upper) <= eps:
                break
            if has_stalled(watch.history, PATIENCE, 0.01):
                watch.stopped = "stalled"
                break

    routed, priced = best.routed, best.priced
    lost = np.flatnonzero(priced.distance == math.inf)
    cost = (wanted.amount / largest * priced.distance).sum() or 1.0
    share = 0.0 if len(lost) else widest / routed.congestion
    result = ConcurrentResult(
        network,
        wanted,
        duplex,
        value=best.lower,
        upper_bound=max(best.lower, best.upper),
        routing=_joined(routed.routings, share),
        lane_load=frozen(routed.load * share),
        lane_price=frozen(priced.length / cost / largest),
        unreachable=list(zip(*(network.nodes.named(end[lost]) for end in wanted[:2]), strict=True)),
        eps=eps,
        rounds=len(watch.history),
        stopped=watch.stopped,
        history=tuple(watch.history),
    )
    if watch.stopped == "interrupted":
        raise Interrupted(result)
    return result


def _units(capacity: Floats, amount: Floats) -> tuple[float, float]:
    """The largest finite capacity and the largest demand, if floats can hold what follows."""
    finite = capacity[(capacity > 0) & (capacity < math.inf)]
    finite = finite if len(finite) else np.ones(1)
    narrow, wide, small, large = np.log10([finite.min(), finite.max(), amount.min(), amount.max()])
    spread = wide - narrow + large - small
    reach = max(abs(narrow - large), abs(wide - small), wide, large, -narrow, -small)
    if not (spread <= MOST_DECADES and reach + spread <= FARTHEST_DECADE):
        raise InputError(
            f"capacities from {finite.min():g} to {finite.max():g} and demands from "
            f"{amount.min():g} to {amount.max():g} lie too far apart for floating point: "
            "change their units, and write inf for no limit"
        )
    return float(finite.max()), float(amount.max())


def _replies(oracle: PathOracle) -> Iterator[Reply]:
    if not len(oracle.limited):  # the answer is 0 or unbounded, and one search tells which
        yield oracle(np.empty(0))
    for step in boost(hedge(len(oracle.limited), 1.0), oracle):
        yield step.reply


class _Best:
    """The attempts with the best routing and with the best prices."""

    def __init__(self, start: Attempt, unit: float) -> None:
        self.routed, self.priced, self._unit = start, start, unit

    @property
    def lower(self) -> float:
        return self._unit / self.routed.congestion if self.priced.upper else 0.0

    @property
    def upper(self) -> float:
        return self._unit * self.priced.upper

    def consider(self, attempt: Attempt) -> None:
        if attempt.upper == math.inf:
            raise InputError("growth is unbounded: every demand has a path of infinite edges")
        if attempt.congestion < self.routed.congestion:
            self.routed = attempt
        if attempt.upper < self.priced.upper:
            self.priced = attempt


def _joined(parts: list[Routing], share: float) -> Routing:
    def offsets(columns: list[Any]) -> Any:
        return np.cumsum(np.concatenate([[0], *map(np.diff, columns)]), dtype=np.int64)

    first_path, amount, first_dart, darts = map(list, zip(*parts, strict=True))
    arrays = (
        offsets(first_path),
        np.concatenate(amount) * share,
        offsets(first_dart),
        np.concatenate(darts),
    )
    return Routing(*map(frozen, arrays))
