"""`failures`: the flow that is lost when each edge fails alone."""

from collections.abc import Hashable, Iterable
from dataclasses import dataclass
from operator import attrgetter
from typing import Any, NamedTuple

import numpy as np

from mwuflow.arrays import Number
from mwuflow.limits import check_limits
from mwuflow.maxflow.front_door import quickest
from mwuflow.maxflow.result import FlowResult, cut_amounts
from mwuflow.network.convert import as_network
from mwuflow.network.lookup import terminals
from mwuflow.network.network import Capacity, Network
from mwuflow.planning.questions import Question
from mwuflow.planning.workers import Report, Workers


class Failure(NamedTuple):
    edge: int  # its place in the input
    tail: Hashable
    head: Hashable
    lost: Number  # proven; with eps, the true loss may be as much as `lost_at_most`
    lost_at_most: Number
    remaining: Number  # a flow that still gets through


@dataclass(frozen=True, eq=False)
class Failures:
    intact: FlowResult
    ranking: list[Failure]  # worst first, without the edges that lose nothing
    solves: int  # besides that of the intact network

    def columns(self) -> dict[str, Iterable[Any]]:
        return {name: map(attrgetter(name), self.ranking) for name in Failure._fields}

    @property
    def network(self) -> Network:
        return self.intact.network


def failures(
    graph: Any,
    source: Any,
    sink: Any,
    capacity: Capacity | None = None,
    eps: float = 0,
    *,
    default_capacity: float | None = None,
    unit: bool = False,
    node_capacity: str | None = None,
    directed: bool | None = None,
    workers: int | None = None,
    executor: Any = None,
    scheduler: str | None = None,
    callback: Report | None = None,
) -> Failures:
    """Rank the edges by how much the maximum flow falls when each one fails alone.

    The terminals are as in `max_flow`, and the other arguments as in `max_flows`.
    """
    crew = Workers(workers, executor, scheduler)
    check_limits(eps)
    network = as_network(graph, directed).using(
        capacity, default_capacity=default_capacity, unit=unit, node_capacity=node_capacity
    )
    sources, sinks = terminals(network.nodes, source, sink)
    intact = quickest(network, sources, sinks, eps, workers)
    network = intact.network
    # An edge of a minimum cut loses just its capacity, and an idle edge loses nothing.
    full = {edge.edge: edge.capacity for edge in intact.cut} if intact.exact else {}
    doubtful = [edge for edge in np.flatnonzero(intact.flow).tolist() if edge not in full]
    cut = cut_amounts(network, intact.side, intact.node_in_cut)
    asked = Question(sources, sinks, eps, baseline=None if network.integral else cut)
    with crew.holding(network, len(doubtful), callback) as ask:
        answers = ask([asked._replace(failed_edge=edge) for edge in doubtful])

    rows = [
        Failure(edge, *network.edge_ends(edge), amount, amount, intact.upper_bound - amount)
        for edge, amount in full.items()
    ]
    carried = np.abs(intact.flow).tolist()
    for edge, answer in zip(doubtful, answers, strict=True):
        if not (intact.exact and answer.value == answer.upper_bound):
            least, most = intact.value - answer.upper_bound, intact.upper_bound - answer.value
        elif network.integral:
            least = most = intact.upper_bound - answer.upper_bound
        else:
            least = most = min(answer.fall, carried[edge])
        if most > 0:
            rows.append(Failure(edge, *network.edge_ends(edge), max(least, 0), most, answer.value))
    rows.sort(key=lambda row: (-row.lost, -row.lost_at_most, row.edge))
    return Failures(intact, rows, len(doubtful))
