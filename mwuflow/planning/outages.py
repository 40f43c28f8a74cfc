"""`failures`: the flow that is lost when each edge fails alone."""

from collections.abc import Hashable, Iterable
from dataclasses import dataclass, replace
from operator import attrgetter
from typing import Any, NamedTuple

import numpy as np

from mwuflow.arrays import Number
from mwuflow.limits import check_limits
from mwuflow.maxflow.front_door import quickest
from mwuflow.maxflow.result import FlowResult
from mwuflow.network.convert import as_network
from mwuflow.network.lookup import terminals
from mwuflow.network.network import Capacity, Network
from mwuflow.planning.questions import Question
from mwuflow.planning.workers import Report, Workers


class Failure(NamedTuple):
    edge: int  # its place in the input
    tail: Hashable
    head: Hashable
    lost: Number
    lost_at_most: Number  # the same, since every loss is exact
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

    The terminals are as in `max_flow`, and the other arguments as in `max_flows`. The losses are
    exact whatever `eps` allows, because that is the quickest way to find them.
    """
    crew = Workers(workers, executor, scheduler)
    check_limits(eps)
    network = as_network(graph, directed).using(
        capacity, default_capacity=default_capacity, unit=unit, node_capacity=node_capacity
    )
    sources, sinks = terminals(network.nodes, source, sink)
    plain = replace(network, lower_name=None, cost_name=None) if network.cost_name else network
    intact = quickest(plain, sources, sinks, 0, workers)
    # An edge of a minimum cut loses just its capacity, and an idle edge loses nothing.
    losses = {edge.edge: edge.capacity for edge in intact.cut}
    doubtful = [edge for edge in np.flatnonzero(intact.flow).tolist() if edge not in losses]
    with crew.holding(network, len(doubtful), callback) as ask:
        answers = ask([Question(sources, sinks, 0, failed_edge=edge) for edge in doubtful])
    losses |= {edge: answer.lost for edge, answer in zip(doubtful, answers, strict=True)}
    rows = [
        Failure(edge, *network.edge_ends(edge), lost, lost, max(intact.value - lost, 0 * lost))
        for edge, lost in losses.items()
        if lost
    ]
    rows.sort(key=lambda row: (-row.lost, row.edge))
    return Failures(intact, rows, len(doubtful))
