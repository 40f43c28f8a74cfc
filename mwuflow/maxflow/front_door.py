"""`max_flow`: from the user's graph to a problem, and from its answer back to the user's names."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import replace
from functools import cache, partial
from typing import TYPE_CHECKING, Any, Literal

import numpy as np

from mwuflow.arrays import Numbers, frozen
from mwuflow.errors import InputError
from mwuflow.limits import check_limits
from mwuflow.maxflow.bounds import Unbounded
from mwuflow.maxflow.plan import Plan
from mwuflow.maxflow.result import Boosted, FlowResult, cost_of, cut_amounts
from mwuflow.maxflow.solve import Best, solve
from mwuflow.network.convert import as_network
from mwuflow.network.ends import Ends, ends_of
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
    source: Any = None,
    sink: Any = None,
    capacity: Capacity | None = None,
    eps: float = 0.01,
    time_limit: float | None = None,
    *,
    supply: Any = None,
    demand: Any = None,
    lower: Capacity | None = None,
    cost: Capacity | None = None,
    default_capacity: float | None = None,
    unit: bool = False,
    node_capacity: str | None = None,
    directed: bool | None = None,
    cut: Literal["largest", "smallest"] = "largest",
    presolve: bool = True,
    crossover: bool = True,
    method: Method | None = None,
    solver: LaplacianSolver | None = None,
    trace: bool = False,
    callback: Callable[[Progress], object] | None = None,
    threads: int | None = None,
) -> FlowResult:
    """A flow from source to sink, and a cut that proves it within `eps` of the maximum.

    The answer is nearly always the maximum itself, and with `eps=0` always. `graph` is a Network,
    a networkx or igraph graph, a matrix or a data frame; it is not changed. `source` and `sink` are
    nodes, or collections of nodes. `capacity` names the edge attribute: by default "capacity", or
    the one that a Network already uses. It may also be an array, or a function (u, v, data).

    `supply` and `demand` limit what nodes give and take: a mapping, a Series, an array or a node
    attribute's name, alone or beside `source` and `sink`. `lower` is the least that each arc must
    carry, and `cost` asks for the cheapest maximum flow. Both are given like `capacity`.
    Where several cuts tie, `cut` chooses the one with the largest or the smallest source side.

    `presolve` and `crossover` switch off the stages before and after boosting. Naming a `method` or
    a `solver` skips presolve too, and so does `trace`, which keeps each round's weights, flow and
    potentials in `result.history`. `callback` sees each of those entries as it is made.

    After `time_limit` seconds the run ends with the bounds it has. Ctrl-C raises `Interrupted`,
    which holds the best answer so far. `threads` does not change the answer.
    """
    check_limits(eps, time_limit, threads)
    watch, two_way = Watch(time_limit, callback, threads), getattr(method, "undirected_only", False)
    model = default_capacity, unit, node_capacity, directed, lower, cost, two_way
    network, ends = prepared(graph, source, sink, supply, demand, capacity, *model)
    if (smallest := wants_smallest(cut)) or network.lower_name or network.cost_name:
        eps = 0
    plan = Plan.of(network.edge_count, eps, presolve, crossover, method, solver, trace)
    result = answer(network, ends, plan, watch)
    return with_smallest_cut(result) if smallest else result


def wants_smallest(cut: str) -> bool:
    if cut not in ("largest", "smallest"):
        raise InputError(f'cut must be "largest" or "smallest", not {cut!r:.40}')
    return cut == "smallest"


def with_smallest_cut(result: FlowResult) -> FlowResult:
    """A run that was stopped short keeps the cut that it has."""
    if not result.ties:
        return result
    side, in_cut = result.ties.outermost[0]
    capacity = total(cut_amounts(result.network, side, in_cut, *result.ends[2:]), result.integral)
    return replace(
        result,
        source_side=frozen(side.reshape(result.source_side.shape)),
        node_in_cut=in_cut if in_cut is None else frozen(in_cut),
        value=capacity,
        upper_bound=capacity,
    )


def prepared(
    graph: Any,
    source: Any,
    sink: Any,
    supply: Any,
    demand: Any,
    capacity: Capacity | None,
    default_capacity: float | None = None,
    unit: bool = False,
    node_capacity: str | None = None,
    directed: bool | None = None,
    lower: Capacity | None = None,
    cost: Capacity | None = None,
    prefer_undirected: bool = False,
) -> tuple[Network, Ends]:
    network = as_network(graph, directed, prefer_undirected).using(
        capacity,
        default_capacity=default_capacity,
        unit=unit,
        node_capacity=node_capacity,
        lower=lower,
        cost=cost,
    )
    return network, ends_of(network, source, sink, supply, demand)


def quickest(
    network: Network, sources: Any, sinks: Any, eps: float, threads: int | None = None
) -> FlowResult:
    """`max_flow` by node indices, for callers that show nobody the method: presolve comes first."""
    ends = Ends(np.asarray(sources), np.asarray(sinks))
    return answer(network, ends, Plan(eps, small=False), Watch(threads=threads))


def answer(network: Network, ends: Ends, plan: Plan, watch: Watch) -> FlowResult:
    network = ends.seen_in(network)
    if plan.method:
        plan.method.check(network)
    plain = not (network.lower_name or network.cost_name)
    pair_from = TUNING.small_edges if plan.presolve else TUNING.pair_from
    reduction = Reduction(network, *ends, pair_arcs=plain and network.edge_count >= pair_from)
    if plan.trace:
        from mwuflow.maxflow.trace import traced

        if network.lower is not None:
            raise InputError("lower bounds take two solves of other graphs, so there is no trace")
        watch.tracer = partial(traced, network, reduction)
    try:
        if plain:
            best, prices = solve(reduction.problem, plan, watch), None
        else:
            from mwuflow.maxflow.terms import solve_on_terms

            best, prices = solve_on_terms(network, reduction, plan, watch)
    except Unbounded as unbounded:
        path = network.nodes.listed(unbounded.path, " -> ")
        cause = f"the flow is unbounded: every edge of {path} is infinite"
        raise Unbounded(cause, network.file) from None
    result = _result(network, ends, reduction, best, prices, plan, watch)
    if watch.stopped == "interrupted":
        raise Interrupted(result)
    if not plain and not (
        reduction.problem.integral and (prices is None or prices.dtype.kind != "f")
    ):
        from mwuflow.maxflow.terms import require_proof

        require_proof(result)
    return result


def _result(
    network: Network,
    ends: Ends,
    reduction: Reduction,
    best: Best,
    prices: Numbers | None,
    plan: Plan,
    watch: Watch,
) -> FlowResult:
    assert best.cut
    (side, in_cut), upper_bound = reduction.cut(best.cut.side), best.cut.capacity
    if in_cut is not None:
        amounts = cut_amounts(network, side, in_cut, *ends[2:])
        upper_bound = total(amounts, reduction.problem.integral)
    hedge, recover = best.boosting, best.flow.recover
    later: dict[str, Any] = {}
    if ends.supply is not None or ends.demand is not None:
        recover = cache(recover)
        later["delivery"] = lambda: frozen(reduction.delivery(recover()))
    later["flow"] = lambda: frozen(reduction.edge_flow(recover()))
    later["sources"] = partial(network.nodes.named, ends.sources)
    later["sinks"] = partial(network.nodes.named, ends.sinks)
    if network.cost is not None:
        later["flow"] = later["flow"]()
        later["cost"] = cost_of(network, later["flow"])
    if prices is not None:
        later["prices"], later["tolls"] = reduction.node_prices(prices)
    return FlowResult(
        network,
        source_side=frozen(side if network.shape is None else side.reshape(network.shape)),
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
        supply=ends.supply,
        demand=ends.demand,
        **later,
    )
