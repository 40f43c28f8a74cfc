"""`max_flow`: from the user's graph to a problem, and from its answer back to the user's names."""

from collections.abc import Callable
from typing import TYPE_CHECKING, Any

import numpy as np

from mwuflow.arrays import Ints, frozen
from mwuflow.limits import check_limits
from mwuflow.maxflow.bounds import Unbounded
from mwuflow.maxflow.plan import Plan, plan_for
from mwuflow.maxflow.result import Boosted, FlowResult, cut_amounts
from mwuflow.maxflow.solve import solve
from mwuflow.network.convert import as_network
from mwuflow.network.lookup import terminals
from mwuflow.network.network import Capacity, Network
from mwuflow.network.numbers import total
from mwuflow.network.problem import Reduction
from mwuflow.tuning import TUNING
from mwuflow.watch import Interrupted, Progress, Watch

if TYPE_CHECKING:
    from mwuflow.electrical.laplacian import LaplacianSolver
    from mwuflow.maxflow.boosting.method import Method


def max_flow(
    graph: Any,
    source: Any,
    sink: Any,
    capacity: Capacity | None = None,
    eps: float = 0.01,
    time_limit: float | None = None,
    *,
    default_capacity: float | None = None,
    unit: bool = False,
    node_capacity: str | None = None,
    directed: bool | None = None,
    presolve: bool = True,
    crossover: bool = True,
    method: "Method | None" = None,
    solver: "LaplacianSolver | None" = None,
    callback: Callable[[Progress], object] | None = None,
    threads: int | None = None,
) -> FlowResult:
    """A flow from source to sink, and a cut that proves it within `eps` of the maximum.

    The answer is nearly always the maximum itself, and with `eps=0` always. `graph` is a Network,
    a networkx or igraph graph, a matrix or a data frame; it is not changed. `source` and `sink` are
    nodes, or collections of nodes. `capacity` names the edge attribute: by default "capacity", or
    the one that a Network already uses. It may also be an array, or a function (u, v, data).

    `presolve` and `crossover` switch off the stages before and after boosting. Naming a `method` or
    a `solver` skips presolve too. After `time_limit` seconds the run ends with the bounds it has.
    `callback` sees Hedge's after each round. Ctrl-C raises `Interrupted`, which holds the best
    answer so far. `threads` defaults to the machine's cores, and does not change the answer.
    """
    check_limits(eps, time_limit, threads)
    watch, undirected = Watch(time_limit, callback, threads), getattr(method, "undirected_only", 0)
    network = as_network(graph, directed, prefer_undirected=bool(undirected)).using(
        capacity, default_capacity=default_capacity, unit=unit, node_capacity=node_capacity
    )
    plan = plan_for(network.edge_count, eps, presolve, crossover, method, solver)
    return _answer(network, *terminals(network.nodes, source, sink), plan, watch)


def quickest(
    network: Network, sources: Any, sinks: Any, eps: float, threads: int | None = None
) -> FlowResult:
    """`max_flow` by node indices, for callers that show nobody the method: presolve comes first."""
    ends = np.asarray(sources), np.asarray(sinks)
    return _answer(network, *ends, Plan(eps, small=False), Watch(threads=threads))


def _answer(network: Network, sources: Ints, sinks: Ints, plan: Plan, watch: Watch) -> FlowResult:
    network = network.between(sources, sinks)
    if plan.method:
        plan.method.check(network)
    if network.node_capacity is not None:  # the smallest of them must hold too
        plan = plan._replace(every_edge=True)
    pair_from = TUNING.small_edges if plan.presolve else TUNING.pair_from
    reduction = Reduction(network, sources, sinks, pair_arcs=network.edge_count >= pair_from)
    try:
        best = solve(reduction.problem, plan, watch)
    except Unbounded as unbounded:
        steps = [repr(network.nodes[u]) for u in unbounded.path]
        if len(steps) > 30:
            steps[12:-12] = [f"({len(steps) - 24:,} more)"]
        cause = f"the flow is unbounded: every edge of {' -> '.join(steps)} is infinite"
        raise Unbounded(cause, network.file) from None

    assert best.cut
    (side, in_cut), upper_bound = reduction.cut(best.cut.side), best.cut.capacity
    if in_cut is not None:
        upper_bound = total(cut_amounts(network, side, in_cut), network.integral)
    hedge, recover = best.boosting, best.flow.recover
    result = FlowResult(
        network,
        sources=network.nodes.named(sources),
        sinks=network.nodes.named(sinks),
        flow=lambda: frozen(reduction.edge_flow(recover())),  # type: ignore[arg-type]
        source_side=frozen(side),
        value=min(best.flow.value, upper_bound),
        upper_bound=upper_bound,
        eps=plan.eps,
        rounds=len(watch.history),
        stopped=watch.stopped,
        finished_exactly=bool(hedge and hedge.stalled and best.final),
        node_in_cut=in_cut if in_cut is None else frozen(in_cut),
        history=tuple(watch.history),
        solved_by=best.solved_by,
        boosted=Boosted(hedge.value, hedge.cut.capacity, len(watch.history)) if hedge else None,
    )
    if watch.stopped == "interrupted":
        raise Interrupted(result)
    return result
