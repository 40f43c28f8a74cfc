"""`concurrent_flow`: from the user's graph and demands to a search, and back."""

import math
from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace
from typing import Any

import numpy as np

from mwuflow.arrays import Floats, frozen
from mwuflow.errors import InputError
from mwuflow.limits import check_limits
from mwuflow.multicommodity.binding import pruned
from mwuflow.multicommodity.demands import Demands, as_demands
from mwuflow.multicommodity.goals import Growth
from mwuflow.multicommodity.lanes import Lanes, lanes
from mwuflow.multicommodity.oracle import priced
from mwuflow.multicommodity.prices import thinned
from mwuflow.multicommodity.result import ConcurrentResult, Routing
from mwuflow.multicommodity.routes import Routes
from mwuflow.multicommodity.search import EXACT, Best, Boundless, search
from mwuflow.multicommodity.shifting import add_loads
from mwuflow.network.convert import as_network
from mwuflow.network.network import Capacity, Network
from mwuflow.watch import Interrupted, Progress, Watch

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
    node_capacity: str | None = None,
    directed: bool | None = None,
    duplex: bool = False,
    crossover: bool = True,
    callback: Callable[[Progress], object] | None = None,
    threads: int | None = None,
) -> ConcurrentResult:
    """The largest multiple of all demands that can be routed at once.

    It is exact wherever that is cheap, and otherwise within `eps`. With `eps=0` it is always exact,
    and with `crossover=False` it stops at `eps`.

    `demands` are (origin, destination, amount) triples, a table of them, or a square matrix. Both
    directions share an undirected edge's capacity, unless `duplex` gives each its own. The other
    options are those of `max_flow`.
    """
    check_limits(eps, time_limit, threads, crossover)
    watch = Watch(time_limit, callback, threads)
    network = as_network(graph, directed).using(
        capacity, default_capacity=default_capacity, unit=unit, node_capacity=node_capacity
    )
    result = grown(network, wanted_on(network, demands), duplex, eps, crossover, watch)
    if watch.stopped == "interrupted":
        raise Interrupted(result)
    return result


def wanted_on(network: Network, demands: Any) -> Demands:
    if not len((wanted := as_demands(network.nodes, demands)).amount):
        raise InputError("there is no demand between two different nodes, so growth is unbounded")
    return wanted


class Units:
    """The largest capacity and the largest demand are 1 here, so that nothing overflows."""

    def __init__(self, roads: Lanes, wanted: Demands) -> None:
        self.capacity, self.demand = _units(roads.capacity, wanted.amount)
        self.multiple = self.capacity / self.demand
        self.lanes = roads._replace(capacity=roads.capacity / self.capacity)
        self.demands = wanted._replace(amount=wanted.amount / self.demand)

    def bounds(self, best: Best) -> tuple[float, float]:
        """On the multiple, in the user's units."""
        value = 0.0 if best.stranded else best.routed.fit.multiple * self.multiple
        if best.gap <= EXACT:  # the last digits are rounding
            return (value := float(f"{value:.12g}")), value
        return value, max(value, best.priced.bound * self.multiple)


def grown(
    network: Network, wanted: Demands, duplex: bool, eps: float, may_cross: bool, watch: Watch
) -> ConcurrentResult:
    units = Units(lanes(network, duplex), wanted)
    routes, goal = Routes(units.lanes, units.demands), Growth(units.lanes)
    best = search(routes, goal, eps, may_cross, watch, units.multiple)
    minimal = False
    with watch:
        if best.stranded or watch.stopped:
            pass
        elif best.solved_by == "crossover" and best.gap <= EXACT:
            for fewer in pruned(routes, goal, units.demands, best, watch):
                best.priced = fewer
            minimal = True
        else:
            _sharpen(routes, goal, best, eps)
    del routes  # its paths are as large as the answer's
    result = replace(result_of(network, wanted, duplex, units, best, eps, watch), minimal=minimal)
    if best.stranded and (served := best.priced.distance < math.inf).any():
        watch.history.clear()
        with suppress(Boundless):
            rest = Demands._make(column[served] for column in wanted)
            result = replace(result, rest=grown(network, rest, duplex, eps, may_cross, watch))
    return result


def _sharpen(routes: Routes, goal: Growth, best: Best, eps: float) -> None:
    """The dearest lanes alone often prove a better bound."""

    def bound(price: Floats) -> float:
        best.consider(found := priced(routes, goal, price, math.inf, keep=False), "boosting")
        return found.bound

    thinned(goal.capacity, best.priced.price, bound, best.priced.bound, eps)


def result_of(
    network: Network,
    wanted: Demands,
    duplex: bool,
    units: Units,
    best: Best,
    eps: float,
    watch: Watch,
) -> ConcurrentResult:
    (fit, routings, _), (_, price, distance, travel) = best.routed, best.priced
    multiple = 0.0 if best.stranded else fit.multiple
    value, upper = units.bounds(best)
    lane_load, lane_price = np.zeros((2, len(units.lanes.capacity)))
    lane_price[units.lanes.limited] = price / (travel or 1) / units.demand
    routing = Routing.joined(routings)
    routing = routing._replace(amount=routing.amount * (multiple * units.capacity))
    add_loads(*routing, units.lanes.of_dart.astype(np.uint32), lane_load)
    lost = np.flatnonzero(distance == math.inf)
    return ConcurrentResult(
        network,
        wanted,
        duplex,
        value=value,
        upper_bound=upper,
        routing=Routing(*map(frozen, routing)),
        lane_load=frozen(lane_load),
        lane_price=frozen(lane_price),
        unreachable=list(zip(*(network.nodes.named(end[lost]) for end in wanted[:2]), strict=True)),
        eps=eps,
        rounds=len(watch.history),
        stopped=watch.stopped,
        history=tuple(watch.history),
        solved_by=best.solved_by,
        boosted=best.boosted,
    )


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
