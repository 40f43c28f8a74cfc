"""`max_flow`: boost until the two bounds are close enough."""

import numbers
import time
from collections.abc import Callable
from typing import Any

from mwuflow.answer.result import FlowResult, Interrupted, Progress, StopReason
from mwuflow.arrays import frozen
from mwuflow.bounds.best import Bounds
from mwuflow.bounds.cuts import BestCut
from mwuflow.bounds.narrowing import Unbounded
from mwuflow.electrical.laplacian import LaplacianSolver, check_solver
from mwuflow.electrical.multigrid import Multigrid
from mwuflow.errors import InputError
from mwuflow.layout.graph import BlockGraph
from mwuflow.maxflow.feedback import Feedback
from mwuflow.maxflow.method import Method
from mwuflow.network.convert import as_network
from mwuflow.network.network import Network
from mwuflow.network.problem import as_problem, names, terminals


def max_flow(
    graph: Any,
    source: Any,
    sink: Any,
    capacity: str | None = None,
    eps: float = 0.01,
    time_limit: float | None = None,
    *,
    default_capacity: float | None = None,
    unit: bool = False,
    method: Method | None = None,
    solver: LaplacianSolver | None = None,
    callback: Callable[[Progress], object] | None = None,
) -> FlowResult:
    """A flow from source to sink, and a cut that proves it within `eps` of the maximum.

    `graph` is a Network, a networkx graph or a scipy sparse matrix; it is not changed. `capacity`
    names the edge attribute: by default "capacity", or the one that a Network already uses. After
    `time_limit` seconds the run ends with the bounds it has. `callback` sees them after each
    round. Ctrl-C raises `Interrupted`, which holds the best answer so far.
    """
    started = time.perf_counter()
    method, solver = method or Feedback(), solver or Multigrid()
    _check_options(eps, time_limit, method, solver)
    network = as_network(graph, prefer_undirected=method.undirected_only)
    network = network.using(capacity, default_capacity=default_capacity, unit=unit)
    sources, sinks = terminals(network, source, sink)
    layout = BlockGraph(as_problem(network, sources, sinks))
    if method.undirected_only and (one_way := network.capacity != network.reverse_capacity).any():
        complaint = "is directed, but this method is for undirected graphs: use feedback"
        raise network.edge_error(int(one_way.argmax()), complaint)
    try:
        bounds = Bounds(layout, BestCut(layout))
    except Unbounded as unbounded:
        raise _unbounded(network, unbounded.path) from None

    rounds, candidates = 0, method.rounds(bounds, solver, eps)
    stopped: StopReason | None = None
    try:
        while bounds.gap > eps and not stopped:
            if time_limit is not None and time.perf_counter() - started >= time_limit:
                stopped = "time limit"
            elif (candidate := next(candidates, None)) is None:
                stopped = "stalled"
            else:
                rounds += 1
                bounds.improve(candidate, eps)
                if callback:
                    seconds = time.perf_counter() - started
                    callback(Progress(rounds, bounds.lower, bounds.cut.capacity, seconds))
    except KeyboardInterrupt:
        stopped = "interrupted"
    del candidates

    flow, value = bounds.conserving_flow()
    result = FlowResult(
        network,
        names(network, sources),
        names(network, sinks),
        frozen(layout.restore(flow)),
        frozen(bounds.cut.side[layout.position]),
        value,
        bounds.cut.capacity,
        eps,
        rounds,
        stopped,
    )
    if stopped == "interrupted":
        raise Interrupted(result)
    return result


def _check_options(eps: float, time_limit: float | None, method: Any, solver: Any) -> None:
    if not (isinstance(eps, numbers.Real) and 0 < eps < 1):
        raise InputError(f"eps must be above 0 and below 1, not {eps!r}")
    if not (time_limit is None or (isinstance(time_limit, numbers.Real) and time_limit >= 0)):
        raise InputError(f"the time limit must be 0 or more seconds, not {time_limit!r}")
    if isinstance(method, type) or not hasattr(method, "rounds"):
        raise InputError(f"method must be mwuflow.Feedback() or mwuflow.Classic(), not {method!r}")
    check_solver(solver)


def _unbounded(network: Network, darts: list[int]) -> InputError:
    steps = [network.edge_ends(dart >> 1)[:: -1 if dart & 1 else 1] for dart in darts]
    path = " -> ".join(map(repr, [steps[0][0], *(head for _, head in steps)]))
    return InputError(f"the flow is unbounded: every edge of {path} is infinite", network.file)
