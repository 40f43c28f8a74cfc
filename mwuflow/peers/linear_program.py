"""Concurrent flow by HiGHS, with one flow variable for each origin and open dart."""

import math

import numpy as np
from scipy import optimize, sparse

from mwuflow.errors import InputError
from mwuflow.multicommodity.demands import Demands
from mwuflow.multicommodity.lanes import lanes
from mwuflow.network.network import Network

MOST_VARIABLES = 5_000_000


def concurrent_optimum(
    network: Network, demands: Demands, duplex: bool = False, time_limit: float | None = None
) -> float | None:
    """The exact multiple, to HiGHS's tolerance of about 1e-7; None if it does not finish."""
    roads = lanes(network, duplex)
    darts, n = roads.open_darts, network.node_count
    origins, row = np.unique(demands.origin, return_inverse=True)
    if len(origins) * max(len(darts), n) > MOST_VARIABLES:
        raise InputError(f"the linear program would have over {MOST_VARIABLES:,} variables")
    owner, dart = np.repeat(np.arange(len(origins)), len(darts)), np.tile(darts, len(origins))
    if network.zones is not None:
        allowed = ~network.zones[roads.tail[dart]] | (roads.tail[dart] == origins[owner])
        owner, dart = owner[allowed], dart[allowed]
    limited = (roads.capacity > 0) & (roads.capacity < math.inf)
    unit = np.median(roads.capacity[limited]) if limited.any() else 1.0
    amount = demands.amount / demands.amount.mean()

    # The last variable is the multiple. Rows of `balance` are (origin, node) pairs.
    flows, ones = np.arange(len(dart)), np.ones(len(dart))
    last = np.full(len(amount), len(dart))
    rows = [owner * n + roads.tail[dart], owner * n + roads.head[dart]]
    rows += [row * n + demands.origin, row * n + demands.destination]
    entries = (
        np.r_[ones, -ones, -amount, amount],
        (np.concatenate(rows), np.r_[flows, flows, last, last]),
    )
    balance = sparse.csr_array(entries, shape=(len(origins) * n, len(dart) + 1))
    load = sparse.csr_array(
        (ones, (roads.of_dart[dart], flows)), shape=(len(limited), len(dart) + 1)
    )
    answer = optimize.linprog(
        np.r_[0 * ones, -1],
        load[np.flatnonzero(limited)],
        roads.capacity[limited] / unit,
        balance,
        np.zeros(balance.shape[0]),
        method="highs-ipm",
        options={} if time_limit is None else {"time_limit": time_limit},
    )
    return max(0.0, float(-answer.fun * unit / demands.amount.mean())) if answer.success else None
