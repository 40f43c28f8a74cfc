"""The bound that any prices put on concurrent flow, by scipy's shortest paths.

Routing λ times the demands costs at least λ Σ demand · distance, and the whole network is worth
Σ capacity · price. So λ is at most the ratio of the two.
"""

import math

import numpy as np

from mwuflow.arrays import Floats
from mwuflow.network.demands import Demands
from mwuflow.network.lanes import Lanes
from mwuflow.network.network import Network

_CELLS = 4_000_000  # distances held at once


def price_bound(network: Network, lanes: Lanes, demands: Demands, price: Floats) -> float:
    from scipy.sparse import csgraph, csr_array

    n, darts = network.node_count, lanes.open_darts
    # A zone is left only from a copy of it that nothing enters.
    leaving = np.arange(n) if network.zones is None else np.arange(n) + n * network.zones
    size = int(leaving.max()) + 1
    size = max(size, n)
    pairs, length = (
        leaving[lanes.tail[darts]] * size + lanes.head[darts],
        price[lanes.of_dart[darts]],
    )
    order = np.lexsort((length, pairs))
    cheapest = order[np.diff(pairs[order], prepend=-1) != 0]
    ends = tuple(end.astype(np.int32) for end in np.divmod(pairs[cheapest], size))
    matrix = csr_array((length[cheapest], ends), shape=(size, size))
    origins, row = np.unique(demands.origin, return_inverse=True)
    cost, batch = 0.0, max(1, _CELLS // size)
    for first in range(0, len(origins), batch):
        distance = csgraph.dijkstra(matrix, indices=leaving[origins[first : first + batch]])
        here = slice(*np.searchsorted(row, [first, first + batch]))
        cost += (
            demands.amount[here] * distance[row[here] - first, demands.destination[here]]
        ).sum()
    if cost == math.inf:
        return 0.0
    return float((lanes.capacity[price > 0] * price[price > 0]).sum() / cost) if cost else math.inf
