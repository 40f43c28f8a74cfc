"""Recheck a concurrent flow from the network and the demands alone. Imports no solver."""

import numpy as np

from mwuflow.answer.concurrent import ConcurrentResult
from mwuflow.answer.prices import price_bound
from mwuflow.errors import CertificateError
from mwuflow.network.lanes import Lanes, lanes

TOLERANCE = 1e-9


def verify_concurrent(result: ConcurrentResult) -> None:
    network, price = result.network, result.lane_price
    roads = lanes(network, result.duplex)
    if not price.shape == result.lane_load.shape == roads.capacity.shape:
        raise CertificateError("the answer has another number of edges than the graph")
    _check_paths(result, roads)
    _check_loads(result, roads)
    if not (price >= 0).all():
        raise CertificateError("a price is negative or not a number")
    proved = price_bound(network, roads, result.demands, price)
    if not result.upper_bound >= proved * (1 - TOLERANCE):
        raise CertificateError(
            f"the upper bound is {result.upper_bound}, but the prices prove only {proved}"
        )
    if result.converged and result.gap > result.eps + TOLERANCE:
        raise CertificateError(f"the gap is {result.gap:.3g}, not within eps = {result.eps}")


def _check_paths(result: ConcurrentResult, roads: Lanes) -> None:
    (first_path, amount, first_dart, darts), demands = result.routing, result.demands
    counts, steps = np.diff(first_path.astype(np.int64)), np.diff(first_dart.astype(np.int64))
    sized = len(counts) == len(demands.amount) and first_path[-1] == len(amount) == len(steps)
    ordered = (
        sized and first_path[0] == first_dart[0] == 0 and (counts >= 0).all() and (steps > 0).all()
    )
    if not (
        ordered
        and first_dart[-1] == len(darts)
        and ((darts >= 0) & (darts < len(roads.tail))).all()
    ):
        raise CertificateError("the routing is malformed")
    demand = np.repeat(np.arange(len(counts)), counts.astype(np.intp))
    at = np.roll(roads.head[darts], 1)
    at[first_dart[:-1]] = demands.origin[demand]
    arrives = roads.head[darts[first_dart[1:] - 1]] == demands.destination[demand]
    if not ((at == roads.tail[darts]).all() and arrives.all()):
        raise CertificateError("a path does not lead from its origin to its destination")
    if (zones := result.network.zones) is not None and zones[np.delete(at, first_dart[:-1])].any():
        raise CertificateError("a path passes through a zone")
    routed, wanted = np.bincount(demand, amount, len(counts)), result.value * demands.amount
    served = np.abs(routed - wanted) <= TOLERANCE * wanted
    if not (served.all() and (amount >= 0).all()):
        k, names = int(served.argmin()), result.network.nodes
        pair = f"{names[demands.origin[k]]!r} to {names[demands.destination[k]]!r}"
        raise CertificateError(
            f"the paths from {pair} do not carry {wanted[k]} in positive amounts"
        )


def _check_loads(result: ConcurrentResult, roads: Lanes) -> None:
    _, amount, first_dart, darts = result.routing
    on_dart = np.bincount(darts, np.repeat(amount, np.diff(first_dart)), len(roads.tail))
    load = np.bincount(roads.of_dart, on_dart, len(roads.tail))
    for wrong, complaint in (
        (~(load <= roads.capacity * (1 + TOLERANCE)), "more than its capacity"),
        (~(np.abs(load - result.lane_load) <= TOLERANCE * load), "not the load that is stated"),
    ):
        if wrong.any():
            tail, head = result.network.edge_ends(int(wrong.argmax()) >> 1)
            carried = load[wrong.argmax()]
            raise CertificateError(
                f"the edge from {tail!r} to {head!r} carries {carried}, {complaint}"
            )
