"""A solve on further terms: lower bounds before the stages, and costs after them."""

import numpy as np

from mwuflow.arrays import Numbers
from mwuflow.errors import CertificateError, InputError
from mwuflow.maxflow.bounds import Flow
from mwuflow.maxflow.costs.cheapest import Bottomless, cheapest
from mwuflow.maxflow.lower_bounds import Infeasible, solve_above
from mwuflow.maxflow.plan import Plan
from mwuflow.maxflow.result import FlowResult
from mwuflow.maxflow.solve import Best, solve
from mwuflow.maxflow.verify import verify_flow
from mwuflow.network.network import Network
from mwuflow.network.problem import Reduction
from mwuflow.watch import Watch


def solve_on_terms(
    network: Network, reduction: Reduction, plan: Plan, watch: Watch
) -> tuple[Best, Numbers | None]:
    """The answer to the problem, and its nodes' prices if it has costs and was not stopped."""
    problem, prices = reduction.problem, None
    lower = None if network.lower is None else reduction.on_edges(network.lower)
    try:
        best = (
            solve(problem, plan, watch)
            if lower is None
            else solve_above(problem, lower, plan, watch)
        )
        if lower is not None:  # Hedge's bounds were those of other problems
            best.boosting = None
            watch.history.clear()
        if network.cost is not None and best.cut and not watch.stopped:
            cost = reduction.on_edges(network.cost)
            with watch:
                flow, prices = cheapest(problem, lower, cost, best.flow.recover(), best.cut.side)
                best.flow = Flow(best.flow.value, lambda: flow)
    except Infeasible as error:
        marks, inwards, forced, possible = error.shortage
        names = network.nodes.listed(reduction.network_nodes(np.flatnonzero(marks)), ", ")
        must, can = ("enter", "leave") if inwards else ("leave", "enter")
        cause = f"{forced} must {must} the nodes {{{names}}}, but only {possible} can {can}"
        raise InputError(f"{error.cause}: {cause}", network.file) from None
    except Bottomless as error:
        names = network.nodes.listed(reduction.network_nodes(np.array(error.cycle)), ", ")
        cause = f"{error.cause}: infinite arcs through {names} form a cycle of negative cost"
        raise InputError(cause, network.file) from None
    return best, prices


def require_proof(result: FlowResult) -> None:
    """Fractions reach these algorithms on one grid, which numbers far apart can defeat."""
    try:
        verify_flow(result)
    except CertificateError as error:
        cause = (
            "the amounts, bounds or costs lie too far apart for floating point, or cannot be met"
        )
        raise InputError(f"{cause} ({error}): give integers", result.network.file) from None
