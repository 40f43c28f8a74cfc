"""The bound that any prices put on concurrent flow, by scipy's shortest paths.

Routing λ times the demands costs at least λ Σ demand · distance, and the whole network is worth
Σ capacity · price. So λ is at most the ratio of the two.
"""

import math
import sys
from fractions import Fraction

import numpy as np

from mwuflow.arrays import Bools, Floats
from mwuflow.multicommodity.demands import Demands
from mwuflow.multicommodity.lanes import Lanes
from mwuflow.network.network import Network

_CELLS = 4_000_000  # distances held at once


def price_bound(
    network: Network, lanes: Lanes, demands: Demands, price: Floats
) -> tuple[float, Bools]:
    """The bound, and which demands have no path. Any scale of the numbers gives the same."""
    from scipy.sparse import csgraph, csr_array

    price = np.ldexp(price, -math.frexp(price.max(initial=0))[1])  # so that no distance overflows
    n, darts = network.node_count, lanes.open_darts
    # A zone is left only from a copy of it that nothing enters.
    leaving = np.arange(n) if network.zones is None else np.arange(n) + n * network.zones
    size = max(int(leaving.max()) + 1, n)
    pairs, length = (
        leaving[lanes.tail[darts]] * size + lanes.head[darts],
        price[lanes.of_dart[darts]],
    )
    order = np.lexsort((length, pairs))
    cheapest = order[np.diff(pairs[order], prepend=-1) != 0]
    ends = tuple(end.astype(np.int32) for end in np.divmod(pairs[cheapest], size))
    matrix = csr_array((length[cheapest], ends), shape=(size, size))
    origins, row = np.unique(demands.origin, return_inverse=True)
    distance, batch = np.empty(len(row)), max(1, _CELLS // size)
    for first in range(0, len(origins), batch):
        found = csgraph.dijkstra(matrix, indices=leaving[origins[first : first + batch]])
        here = (row >= first) & (row < first + batch)
        distance[here] = found[row[here] - first, demands.destination[here]]
    if (lost := distance == math.inf).any():
        return 0.0, lost
    cost, value = _dot(demands.amount, distance), _dot(lanes.capacity, price)
    if not cost or value == math.inf or value / cost > sys.float_info.max:
        return math.inf, lost
    return max(float(value / cost), math.ulp(0)), lost


def worth(capacity: Floats, price: Floats) -> float:
    return float(min(_dot(capacity, price), sys.float_info.max))


def _dot(amounts: Floats, weights: Floats) -> Fraction | float:
    """Σ amount · weight, with the exponents kept apart so that no product vanishes or overflows."""
    both = (amounts > 0) & (weights > 0)
    (first, low), (second, high) = np.frexp(amounts[both]), np.frexp(weights[both])
    top = int((low + high).max(initial=-4000))
    scaled = float(np.ldexp(first * second, low + high - top).sum())
    return scaled if scaled == math.inf else Fraction(scaled) * Fraction(2) ** top
