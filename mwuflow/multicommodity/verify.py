"""Recheck a concurrent flow from the network and the demands alone. Imports no solver."""

import math

import numpy as np

from mwuflow.claims import TOLERANCE, check_array, check_bounds
from mwuflow.errors import CertificateError
from mwuflow.multicommodity.lanes import Lanes, lanes
from mwuflow.multicommodity.prices import price_bound, worth
from mwuflow.multicommodity.result import ConcurrentResult


def verify_concurrent(result: ConcurrentResult) -> None:
    roads = lanes(result.network, result.duplex)
    for name in ("lane_price", "lane_load"):
        check_array(getattr(result, name), name, "f", len(roads.capacity), "edges")
    with check_bounds(result, rounded=True) as (value, upper), np.errstate(all="ignore"):
        _check_shapes(result, roads)
        _check_paths(result, roads, min(value, 1e308))
        _check_loads(result, roads)
        _check_prices(result, roads, upper)
    if result.rest is not None:
        _check_rest(result, result.rest)


def _check_rest(result: ConcurrentResult, rest: ConcurrentResult) -> None:
    served = ~price_bound(result.lanes, result.demands, result.lane_price)[1]
    same = map(np.array_equal, (column[served] for column in result.demands), rest.demands)
    if not (rest.network is result.network and rest.duplex == result.duplex and all(same)):
        raise CertificateError("the rest is not the demands that have a path")
    verify_concurrent(rest)


def _check_shapes(result: ConcurrentResult, roads: Lanes) -> None:
    arrays = zip((*result.demands, *result.routing), "iu iu f iu f iu iu".split(), strict=True)  # noqa: SIM905
    origin, destination, wanted, first_path, amount, first_dart, darts = (
        check_array(array, "a demand or a path", kinds, None) for array, kinds in arrays
    )
    indices = (origin, destination, darts), [result.network.node_count] * 2 + [len(roads.tail)]
    if not (
        len(origin) == len(destination) == len(wanted) == len(first_path) - 1
        and len(amount) == len(first_dart) - 1 == first_path[-1]
        and (first_path[0], first_dart[0], first_dart[-1]) == (0, 0, len(darts))
        and (first_path[:-1] <= first_path[1:]).all()
        and (first_dart[:-1] < first_dart[1:]).all()
        and all(((index >= 0) & (index < end)).all() for index, end in zip(*indices, strict=True))
        and ((wanted > 0) & (wanted < math.inf)).all()
    ):
        raise CertificateError("the routing is malformed")


def _check_paths(result: ConcurrentResult, roads: Lanes, value: float) -> None:
    (_, amount, first_dart, darts), demands = result.routing, result.demands
    demand = result.routing.demand_of_path
    at = np.roll(roads.head[darts], 1)
    at[first_dart[:-1]] = roads.start[demands.origin[demand]]
    arrives = roads.head[darts[first_dart[1:] - 1]] == roads.end[demands.destination[demand]]
    if not ((at == roads.tail[darts]).all() and arrives.all()):
        raise CertificateError("a path does not lead to its destination, or passes a zone")
    # Divided, since value times a demand could vanish or overflow.
    multiple = np.bincount(demand, amount, len(demands.amount)) / demands.amount
    served = np.abs(multiple - value) <= TOLERANCE * value
    served[demand[~(amount >= 0)]] = False
    if not served.all() or value != result.value:
        k, names = int(served.argmin()), result.network.nodes
        pair = f"{names[demands.origin[k]]!r} to {names[demands.destination[k]]!r}"
        raise CertificateError(
            f"the paths from {pair} do not carry {value} times its demand in positive amounts"
        )


def _check_loads(result: ConcurrentResult, roads: Lanes) -> None:
    load = np.bincount(roads.of_dart, result.routing.on_darts(len(roads.tail)), len(roads.tail))
    for fine, complaint in (
        ((load < math.inf) & (load * (1 - TOLERANCE) <= roads.capacity), "more than its capacity"),
        (np.abs(load - result.lane_load) <= TOLERANCE * load, "not the load that is stated"),
    ):
        if not fine.all():
            ends = roads.tail[fine.argmin()], roads.head[fine.argmin()]
            tail, head = (result.network.nodes[roads.node[place]] for place in ends)
            carried = load[fine.argmin()]
            raise CertificateError(
                f"the edge from {tail!r} to {head!r} carries {carried}, {complaint}"
            )


def _check_prices(result: ConcurrentResult, roads: Lanes, upper: float) -> None:
    price, demands, names = result.lane_price, result.demands, result.network.nodes
    if not ((price >= 0) & (price < math.inf)).all():
        raise CertificateError("a price is negative or not a number")
    if upper == math.inf and not result.unreachable:
        return  # it claims nothing
    proved, lost = price_bound(roads, demands, price)
    if not upper >= proved * (1 - TOLERANCE):
        raise CertificateError(f"the upper bound is {upper}, but the prices prove only {proved}")
    stranded = zip(*(names.named(end[lost]) for end in demands[:2]), strict=True)
    if list(map(tuple, result.unreachable)) != list(stranded):
        raise CertificateError("the pairs listed as unreachable are not those without a path")
    if not abs(worth(roads.capacity, price) - min(upper, 1e308)) <= TOLERANCE * min(upper, 1e308):
        raise CertificateError("the prices, times the capacities, are not the upper bound")
