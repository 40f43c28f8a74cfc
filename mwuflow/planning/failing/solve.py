"""`failures`: the question, for one flow or for a traffic matrix."""

import numbers
from dataclasses import replace
from typing import Any, NamedTuple

import numpy as np

from mwuflow.arrays import Number
from mwuflow.errors import InputError
from mwuflow.limits import check_limits
from mwuflow.maxflow.front_door import quickest
from mwuflow.maxflow.result import FlowResult
from mwuflow.multicommodity.solve import concurrent_flow
from mwuflow.network.convert import as_network
from mwuflow.network.lookup import terminals
from mwuflow.network.network import Capacity, Network
from mwuflow.planning.failing.parts import Parts, failure_type
from mwuflow.planning.failing.result import Failures
from mwuflow.planning.failing.together import worst_pairs
from mwuflow.planning.failing.traffic import Left, harmful
from mwuflow.planning.questions import Question
from mwuflow.planning.workers import Report, Workers
from mwuflow.watch import Interrupted, Watch

Losses = dict[tuple[int, ...], Number]


class _Lost(NamedTuple):
    lost: Number
    lost_at_most: Number  # the same, since every loss is exact
    remaining: Number


def failures(
    graph: Any,
    source: Any = None,
    sink: Any = None,
    capacity: Capacity | None = None,
    eps: float = 0,
    *,
    nodes: bool = False,
    together: int = 1,
    top: int = 20,
    demands: Any = None,
    duplex: bool = False,
    default_capacity: float | None = None,
    unit: bool = False,
    node_capacity: str | None = None,
    directed: bool | None = None,
    workers: int | None = None,
    executor: Any = None,
    scheduler: str | None = None,
    callback: Report | None = None,
) -> Failures:
    """Rank the edges, or the `nodes`, by how much the maximum flow falls when each one fails.

    `together=2` finds the `top` worst pairs instead. With `demands` in place of the terminals,
    the ranking is by the share of traffic that is cut off, and then by the multiple of the rest
    that still fits; only there does `eps` allow a gap. The other arguments are as in `max_flows`.
    """
    crew = Workers(workers, executor, scheduler)
    check_limits(eps)
    _check(source is sink is None, demands, nodes, together, top, executor or scheduler)
    network = as_network(graph, directed).using(
        capacity, default_capacity=default_capacity, unit=unit, node_capacity=node_capacity
    )
    network.refuse_terms("failures", node_capacities=False)
    network = replace(network, lower_name=None, cost_name=None) if network.cost_name else network
    if demands is not None:
        try:
            routed = concurrent_flow(network, demands, eps, duplex=duplex, threads=workers)
        except Interrupted:  # what it holds is no ranking
            raise KeyboardInterrupt from None
        parts = Parts(network, nodes)
        left, solves = harmful(routed, parts, int(together), Watch(threads=workers), callback)
        cases = sorted(left, key=lambda case: (-left[case].cut_off, left[case].multiple, case))
        return _ranked(
            routed, parts, together, Left, left, cases[: top if together == 2 else None], solves
        )
    ends = terminals(network.nodes, source, sink)
    parts = Parts(network, nodes, spared=[end[0] for end in ends if len(end) == 1])
    intact = quickest(network, *ends, 0, workers)
    if together == 1:
        losses, solves = _each_alone(network, intact, parts, nodes, crew, callback)
    else:
        losses, solves = worst_pairs(intact, parts, top, callback)
    lost = {k: _Lost(x, x, max(intact.value - x, 0 * x)) for k, x in losses.items() if x}
    return _ranked(
        intact,
        parts,
        together,
        _Lost,
        lost,
        sorted(lost, key=lambda case: (-losses[case], case)),
        solves,
    )


def _ranked(
    intact: Any, parts: Parts, together: int, kind: Any, outcomes: Any, cases: Any, solves: int
) -> Failures:
    row = failure_type(fields := parts.fields(int(together)) + kind._fields)
    return Failures(intact, [row(*parts.cells(k), *outcomes[k]) for k in cases], solves, fields)


def _check(no_ends: bool, demands: Any, nodes: Any, together: Any, top: Any, remote: Any) -> None:
    if (demands is None) == no_ends:
        raise InputError("give either a source and a sink, or demands")
    if nodes not in (True, False):
        raise InputError("nodes is True or False: all nodes fail in turn, or all edges")
    if together not in (1, 2):
        raise InputError(f"together must be 1 or 2, not {together!r}")
    if not (isinstance(top, numbers.Integral) and 1 <= int(top) <= 1_000_000):
        raise InputError(f"top must be between 1 and 1,000,000, not {top!r}")
    if remote and (together == 2 or demands is not None):
        raise InputError("pairs and traffic matrices fail on this machine: leave out the cluster")


def _each_alone(
    network: Network,
    intact: FlowResult,
    parts: Parts,
    nodes: bool,
    crew: Workers,
    report: Report | None,
) -> tuple[Losses, int]:
    """An edge of a minimum cut loses just its capacity, and what is idle loses nothing."""
    losses: Losses = {} if nodes else {(edge.edge,): edge.capacity for edge in intact.cut}
    busy = [(part,) for part in np.flatnonzero(parts.carried(intact)).tolist()]
    doubtful, ends = [case for case in busy if case not in losses], intact.ends[:2]
    with crew.holding(network, len(doubtful), report) as ask:
        answers = ask([Question(*ends, 0, failed=parts.edges(case)) for case in doubtful])
    return losses | {k: x.lost for k, x in zip(doubtful, answers, strict=True)}, len(doubtful)
