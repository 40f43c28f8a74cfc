"""An answer's question with sources and sinks alone, which is all that the peers take."""

import math

import numpy as np

from mwuflow.maxflow.result import FlowResult
from mwuflow.network.network import Network
from mwuflow.network.numbers import join


def plain_question(result: FlowResult) -> tuple[Network, list[int], list[int]]:
    """Amounts become arcs, apart from the solvers' own reduction, which this checks.

    Lower bounds and costs are left out.
    """
    network, n = result.network, result.network.node_count
    sources, sinks = result.ends.sources.tolist(), result.ends.sinks.tolist()
    if result.supply is None and result.demand is None:
        return network, sources, sinks
    supply, demand = (np.zeros(n, int) if x is None else x for x in (result.supply, result.demand))
    givers, takers = np.flatnonzero(supply), np.flatnonzero(demand)
    limits = network.node_capacity
    tied = Network.from_arrays(
        np.r_[network.tail, np.full(len(givers), n), takers],
        np.r_[network.head, givers, np.full(len(takers), n + 1)],
        join([network.capacity, supply[givers], demand[takers]]),
        join([network.reverse_capacity, np.zeros(len(givers) + len(takers), int)]),
        node_count=n + 2,
        node_capacity=None if limits is None else join([limits, np.full(2, math.inf)]),
    )
    return tied, [*sources, n], [*sinks, n + 1]
