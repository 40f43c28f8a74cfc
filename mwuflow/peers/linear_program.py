"""Concurrent flow and upgrades by HiGHS, with one flow variable for each origin and open dart."""

import math
from typing import Any, NamedTuple

import numpy as np
from scipy import optimize, sparse

from mwuflow.arrays import Floats, Numbers
from mwuflow.errors import InputError
from mwuflow.multicommodity.demands import Demands
from mwuflow.multicommodity.lanes import Lanes, buildable_lanes, lanes
from mwuflow.network.network import Network

MOST_VARIABLES = 5_000_000


class Program(NamedTuple):
    """Minimise objective · x, where load @ x ≤ limits and balance @ x = supplies."""

    objective: Floats
    load: Any
    limits: Floats
    balance: Any
    supplies: Floats
    unit: float  # from the objective to the answer

    def by_highs(self, time_limit: float | None = None) -> float | None:
        """To HiGHS's tolerance of about 1e-7; None if it does not finish."""
        options = {} if time_limit is None else {"time_limit": time_limit}
        answer = optimize.linprog(*self[:5], method="highs-ipm", options=options)
        return max(0.0, float(answer.fun * self.unit)) if answer.success else None


def concurrent_optimum(
    network: Network, demands: Demands, duplex: bool = False, time_limit: float | None = None
) -> float | None:
    return concurrent_program(network, demands, duplex).by_highs(time_limit)


def concurrent_program(network: Network, demands: Demands, duplex: bool = False) -> Program:
    """The last variable is the multiple."""
    flows, mean = _flows(lanes(network, duplex), demands), demands.amount.mean()
    return flows._replace(
        objective=np.r_[flows.objective, -1],
        load=sparse.hstack([flows.load, sparse.csr_array((len(flows.limits), 1))]),
        balance=sparse.hstack([flows.balance, sparse.csr_array(-flows.supplies[:, None] / mean)]),
        supplies=0 * flows.supplies,
        unit=-flows.unit / mean,
    )


def upgrade_program(
    network: Network, demands: Demands, cost: Numbers, target: float, duplex: bool = False
) -> Program:
    """The last variables are what each edge gains."""
    roads = buildable_lanes(network, duplex)
    flows, gain = _flows(roads, demands), sparse.eye_array(len(cost), format="csr")
    return flows._replace(
        objective=np.r_[flows.objective, cost],
        load=sparse.hstack([flows.load, -gain[roads.limited >> 1]]),
        balance=sparse.hstack([flows.balance, sparse.csr_array((len(flows.supplies), len(cost)))]),
        supplies=flows.supplies * target / flows.unit,
    )


def _flows(roads: Lanes, demands: Demands) -> Program:
    """Without an objective. The rows of `balance` are (origin, place) pairs."""
    darts, n, limited = roads.open_darts, len(roads.node), roads.limited
    origins, row = np.unique(demands.origin, return_inverse=True)
    if len(origins) * max(len(darts), n) > MOST_VARIABLES:
        raise InputError(f"the linear program would have over {MOST_VARIABLES:,} variables")
    owner, dart = np.repeat(np.arange(len(origins)), len(darts)), np.tile(darts, len(origins))
    flows, ones, rows = np.arange(len(dart)), np.ones(len(dart)), len(origins) * n
    ends = np.r_[owner * n + roads.tail[dart], owner * n + roads.head[dart]], np.r_[flows, flows]
    balance = sparse.csr_array((np.r_[ones, -ones], ends), shape=(rows, len(dart)))
    places = np.r_[row * n + roads.start[demands.origin], row * n + roads.end[demands.destination]]
    supplies = np.bincount(places, np.r_[demands.amount, -demands.amount], rows).astype(float)
    load = sparse.csr_array((ones, (roads.of_dart[dart], flows)), (len(roads.tail), len(dart)))
    built = roads.capacity[(roads.capacity > 0) & (roads.capacity < math.inf)]
    unit = float(np.median(built)) if len(built) else 1.0
    return Program(0 * ones, load[limited], roads.capacity[limited] / unit, balance, supplies, unit)
