"""The bound that any prices put on concurrent flow, by scipy's shortest paths.

Routing λ times the demands costs at least λ Σ demand · distance, and the whole network is worth
Σ capacity · price. So λ is at most the ratio of the two.
"""

import math
import sys
from collections.abc import Callable
from fractions import Fraction
from typing import Any

import numpy as np

from mwuflow.arrays import Bools, Floats, Ints
from mwuflow.multicommodity.demands import Demands
from mwuflow.multicommodity.lanes import Lanes

_CELLS = 4_000_000  # distances held at once


def price_bound(lanes: Lanes, demands: Demands, price: Floats) -> tuple[float, Bools]:
    """The bound, and which demands have no path. Any scale of the numbers gives the same."""
    price = np.ldexp(price, -math.frexp(price.max(initial=0))[1])  # so that no distance overflows
    distance = distances(lanes, demands, price)
    if (lost := distance == math.inf).any():
        return 0.0, lost
    cost, value = _dot(demands.amount, distance), _dot(lanes.capacity, price)
    if not cost or value == math.inf or value / cost > sys.float_info.max:
        return math.inf, lost
    return max(float(value / cost), math.ulp(0)), lost


def distances(lanes: Lanes, demands: Demands, price: Floats) -> Floats:
    from scipy.sparse import csgraph

    origins, row = np.unique(demands.origin, return_inverse=True)
    matrix, distance = _matrix(lanes, price), np.empty(len(row))
    for first in range(0, len(origins), batch := max(1, _CELLS // len(lanes.node))):
        found = csgraph.dijkstra(matrix, indices=lanes.start[origins[first : first + batch]])
        here = (row >= first) & (row < first + batch)
        distance[here] = found[row[here] - first, lanes.end[demands.destination[here]]]
    return distance


def least_distance(lanes: Lanes, sources: Ints, sinks: Ints, price: Floats) -> float:
    from scipy.sparse import csgraph

    found = csgraph.dijkstra(_matrix(lanes, price), indices=lanes.start[sources], min_only=True)
    return float(found[lanes.end[sinks]].min())


def _matrix(lanes: Lanes, price: Floats) -> Any:
    """With the cheapest of parallel darts."""
    from scipy.sparse import csr_array

    size, darts = len(lanes.node), lanes.open_darts
    pairs = lanes.tail[darts].astype(np.int64) * size + lanes.head[darts]
    length = price[lanes.of_dart[darts]]
    order = np.lexsort((length, pairs))
    cheapest = order[np.diff(pairs[order], prepend=-1) != 0]
    ends = tuple(end.astype(np.int32) for end in np.divmod(pairs[cheapest], size))
    return csr_array((length[cheapest], ends), shape=(size, size))


def thinned(
    capacity: Floats, price: Floats, bound: Callable[[Floats], float], proved: float, eps: float
) -> tuple[Floats, float]:
    """Hedge prices every lane. As few of the dearest as prove nearly as much, and their bound."""
    most = proved * (1 + max(eps, 0.01))
    worths = np.where(price > 0, capacity, 0) * price
    for negligible in (0.03, 1e-3, 1e-5, 0):
        kept = np.where(worths >= negligible * worths.max(initial=0), price, 0)
        if (limit := bound(kept)) <= most:
            break
    return kept, limit


def worth(capacity: Floats, price: Floats) -> float:
    return float(min(_dot(capacity, price), sys.float_info.max))


def _dot(amounts: Floats, weights: Floats) -> Fraction | float:
    """Σ amount · weight, with the exponents kept apart so that no product vanishes or overflows."""
    both = (amounts > 0) & (weights > 0)
    (first, low), (second, high) = np.frexp(amounts[both]), np.frexp(weights[both])
    top = int((low + high).max(initial=-4000))
    scaled = float(np.ldexp(first * second, low + high - top).sum())
    return scaled if scaled == math.inf else Fraction(scaled) * Fraction(2) ** top
