"""From a flow within the capacities to one that conserves, by only ever taking flow away.

What reaches the sinks, less all the deficits, is at most the maximum flow: sending each deficit
downstream costs no more than that. Nothing may flow into a source or out of a sink.
"""

from functools import partial

import numpy as np

from mwuflow.arrays import Ints, Numbers
from mwuflow.compiled.kernel import kernel
from mwuflow.maxflow.bounds import Flow, no_flow
from mwuflow.maxflow.cycles import cancel_cycles
from mwuflow.network.numbers import from_units
from mwuflow.network.problem import Problem


def guaranteed(problem: Problem, flow: Ints, exponent: int) -> Flow:
    """What a flow in units of 2**exponent is sure to keep."""
    excess = _excess(problem, flow)
    units = max(0, int(excess[problem.sinks].sum()) + int(np.minimum(excess, 0).sum()))
    value = from_units(units, exponent, problem.integral)
    recover = partial(conserving, problem, flow, exponent, units)
    return Flow(value, recover) if units else no_flow(problem)


def conserving(problem: Problem, flow: Ints, exponent: int, value: int | None = None) -> Numbers:
    """The flow without cycles, surpluses and deficits, and held to `value` units if given."""
    excess = _excess(problem, flow)
    amount, (start, dart, to), order = cancel_cycles(*problem.graph, flow)
    _pass_deficits_on(order, start, dart, to, amount, excess)
    arrived = excess[problem.sinks]
    excess[problem.sinks] = 0 if value is None else np.clip(arrived.cumsum() - value, 0, arrived)
    _take_surpluses_back(order, start, dart, to, amount, excess)
    amount *= np.sign(flow)
    if not problem.integral or exponent < 0:
        return np.ldexp(amount, exponent)
    return amount.astype(object) << exponent if exponent else amount


def _excess(problem: Problem, flow: Ints) -> Ints:
    excess = np.zeros(problem.node_count, np.int64)
    _add_inflow(*problem.edges[:2], flow, excess)
    excess[problem.sources] = 0
    return excess


@kernel
def _add_inflow(tail: Ints, head: Ints, flow: Ints, excess: Ints) -> None:
    for e in range(len(flow)):
        excess[tail[e]] -= flow[e]
        excess[head[e]] += flow[e]


@kernel
def _pass_deficits_on(
    order: Ints, start: Ints, dart: Ints, to: Ints, amount: Ints, excess: Ints
) -> None:
    for i in range(len(order) - 1, -1, -1):
        u = order[i]
        for k in range(start[u], start[u + 1] if excess[u] < 0 else start[u]):
            taken = min(-excess[u], amount[dart[k] >> 1])
            amount[dart[k] >> 1] -= taken
            excess[u], excess[to[k]] = excess[u] + taken, excess[to[k]] - taken


@kernel
def _take_surpluses_back(
    order: Ints, start: Ints, dart: Ints, to: Ints, amount: Ints, excess: Ints
) -> None:
    for u in order:
        for k in range(start[u], start[u + 1]):
            if excess[to[k]] > 0:
                taken = min(excess[to[k]], amount[dart[k] >> 1])
                amount[dart[k] >> 1] -= taken
                excess[u], excess[to[k]] = excess[u] + taken, excess[to[k]] - taken
