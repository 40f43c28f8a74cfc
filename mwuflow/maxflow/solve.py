"""`max_flow`: from the user's graph to a run, and from its answer back to the user's names."""

from collections.abc import Callable
from typing import Any

from mwuflow.answer.result import FlowResult, Interrupted, Progress, cut_amounts
from mwuflow.arrays import frozen
from mwuflow.bounds.narrowing import Unbounded
from mwuflow.compiled.kernel import clock
from mwuflow.compiled.threads import using_threads
from mwuflow.electrical.laplacian import LaplacianSolver, check_solver
from mwuflow.electrical.multigrid import Multigrid
from mwuflow.errors import InputError
from mwuflow.layout.graph import BlockGraph
from mwuflow.limits import check_limits
from mwuflow.maxflow.feedback import Feedback
from mwuflow.maxflow.method import Method
from mwuflow.maxflow.run import Run
from mwuflow.network.convert import as_network
from mwuflow.network.lookup import terminals
from mwuflow.network.network import Capacity, Network
from mwuflow.network.numbers import total
from mwuflow.network.problem import Reduction

PAIR_FROM = 200  # edges; below that, looking for opposite arcs costs more than it saves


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
    method: Method | None = None,
    solver: LaplacianSolver | None = None,
    callback: Callable[[Progress], object] | None = None,
    threads: int | None = None,
) -> FlowResult:
    """A flow from source to sink, and a cut that proves it within `eps` of the maximum.

    `graph` is a Network, a networkx or igraph graph, a matrix or a data frame; it is not changed.
    `source` and `sink` are nodes, or collections of nodes. `capacity` is an array, a function
    (u, v, data) of each edge, or the name of an edge attribute: by default
    "capacity", or the one that a Network already uses. With `eps=0` the answer is exact. After
    `time_limit` seconds the run ends with the bounds it has. `callback` sees them after each
    round. Ctrl-C raises `Interrupted`, which holds the best answer so far. `threads`
    defaults to the machine's cores, and does not change the answer.
    """
    started = clock()
    method, solver = method or Feedback(), solver or Multigrid()
    check_limits(eps, time_limit, threads)
    _check_algorithm(method, solver)
    network = as_network(graph, directed, prefer_undirected=method.undirected_only).using(
        capacity,
        default_capacity=default_capacity,
        unit=unit,
        node_capacity=node_capacity,
    )
    ends = terminals(network.nodes, source, sink)
    network = network.between(*ends)
    reduction = Reduction(network, *ends, pair_arcs=network.edge_count >= PAIR_FROM)
    if method.undirected_only and eps:
        _require_undirected(network)
    try:
        with using_threads(threads):
            layout = BlockGraph(reduction.problem)
            run = Run(layout, started, time_limit, callback)
            flow, value = run.solve(method, solver, eps)
            flow = layout.restore(flow)
    except Unbounded as unbounded:
        steps = [repr(network.nodes[u]) for u in reduction.path_nodes(unbounded.path)]
        if len(steps) > 30:
            steps[12:-12] = [f"({len(steps) - 24:,} more)"]
        path = " -> ".join(steps)
        cause = f"the flow is unbounded: every edge of {path} is infinite"
        raise InputError(cause, network.file) from None

    side, in_cut = reduction.cut(run.cut.side[layout.position])
    upper_bound = (
        run.cut.capacity
        if in_cut is None
        else total(cut_amounts(network, side, in_cut), network.integral)
    )
    result = FlowResult(
        network,
        sources=network.nodes.named(reduction.sources),
        sinks=network.nodes.named(reduction.sinks),
        flow=frozen(reduction.edge_flow(flow)),
        source_side=frozen(side),
        value=min(value, upper_bound),
        upper_bound=upper_bound,
        eps=eps,
        rounds=len(run.history),
        history=tuple(run.history),
        stopped=run.stopped,
        finished_exactly=run.finished_exactly,
        node_in_cut=in_cut if in_cut is None else frozen(in_cut),
    )
    if run.stopped == "interrupted":
        raise Interrupted(result)
    return result


def _check_algorithm(method: Any, solver: Any) -> None:
    if isinstance(method, type) or not hasattr(method, "rounds"):
        raise InputError(f"method must be mwuflow.Feedback() or mwuflow.Classic(), not {method!r}")
    check_solver(solver)


def _require_undirected(network: Network) -> None:
    if network.node_capacity is not None:
        raise InputError("node capacities need the feedback method: they make a graph directed")
    one_way = network.capacity != network.reverse_capacity
    if one_way.any():
        complaint = "is directed, but this method is for undirected graphs: use feedback"
        raise network.edge_error(int(one_way.argmax()), complaint)
