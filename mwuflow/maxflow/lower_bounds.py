"""Lower bounds on arcs, as two plain maximum flows.

Sending each bound along its arc leaves surpluses and deficits. A first flow must cancel them all,
with the sources and sinks as one node that takes or gives anything. A second one then adds what
still fits from the sources to the sinks.
"""

from typing import NamedTuple

import numpy as np

from mwuflow.arrays import Bools, Number, Numbers, frozen
from mwuflow.errors import InputError
from mwuflow.maxflow.bounds import Flow, cut_at
from mwuflow.maxflow.plan import Plan
from mwuflow.maxflow.solve import Best, solve
from mwuflow.network.numbers import join, less, net_sums, total
from mwuflow.network.problem import Problem
from mwuflow.watch import Watch

_ROUNDING = 1e-11  # of the lower bounds at a node, which floats may leave unmet


class Shortage(NamedTuple):
    nodes: Bools
    inwards: bool  # whether the bounds force flow into them, or out of them
    forced: Number
    possible: Number  # in the other direction


class Infeasible(InputError):
    shortage: Shortage


def solve_above(problem: Problem, lower: Numbers, plan: Plan, watch: Watch) -> Best:
    cap, back, lower = np.split(join([problem.cap, problem.back, lower, np.empty(0, int)]), 3)
    if lower.dtype.kind == "i" and total(lower) + int(cap.max(initial=0)) >= 2**61:
        cap, back, lower = (column.astype(object) for column in (cap, back, lower))
    problem = problem._replace(cap=frozen(cap), back=frozen(back - lower))
    start = _feasible_flow(problem, lower, plan, watch)
    rest = problem._replace(cap=frozen(less(cap, start)), back=frozen(less(problem.back, -start)))
    best = solve(rest, plan, watch)
    assert best.cut
    flow = np.clip(start + best.flow.recover(), -problem.back, cap)
    if problem.integral and flow.dtype.kind == "f":
        flow = flow.astype(np.int64)
    best.cut = cut_at(problem, best.cut.side)
    inflow = net_sums(flow, problem.node_count, problem.head, problem.tail)[problem.sinks]
    best.flow = Flow(best.cut.capacity if best.final else total(inflow), lambda: flow)
    return best


def _feasible_flow(problem: Problem, lower: Numbers, plan: Plan, watch: Watch) -> Numbers:
    if not lower.any():
        return lower
    n = problem.node_count
    place = np.minimum(problem.places(), n)
    tail, head = place[problem.tail], place[problem.head]
    forced = net_sums(lower, n + 1, head, tail)
    nodes = np.flatnonzero(forced)
    surplus = forced[nodes] > 0
    edges = (
        np.r_[tail, np.where(surplus, n + 1, nodes)].astype(np.uint32),
        np.r_[head, np.where(surplus, nodes, n + 2)].astype(np.uint32),
        np.r_[less(problem.cap, lower), np.abs(forced[nodes])],
        np.r_[problem.back + lower, 0 * forced[nodes]],
    )
    ends = np.array([n + 1]), np.array([n + 2])
    best = solve(Problem._make([*map(frozen, edges), n + 3, *ends, problem.integral]), plan, watch)
    if watch.stopped == "interrupted":
        raise KeyboardInterrupt
    if watch.stopped:
        raise TimeoutError("the time limit passed before any flow met the lower bounds")
    assert best.cut
    flow = best.flow.recover()
    unmet = np.abs(forced[nodes]) - flow[len(lower) :]
    scale = (
        np.bincount(np.r_[tail, head], np.r_[lower, lower].astype(float), n + 1)[nodes]
        if flow.dtype.kind == "f"
        else 0
    )
    if not (unmet > _ROUNDING * scale).any():
        return np.clip(lower + flow[: len(lower)], -problem.back, problem.cap)
    side, inwards = best.cut.side[place], not best.cut.side[n]
    amounts = cut_at(problem, side).amounts
    sums = (total(np.abs(amounts[part]), problem.integral) for part in (amounts < 0, amounts > 0))
    crossing = side[problem.tail] != side[problem.head]
    touched = np.zeros(n, bool)
    open_edges = crossing | (problem.cap > 0)
    touched[problem.tail[open_edges]] = touched[problem.head[open_edges]] = True
    error = Infeasible("no flow meets the lower bounds")
    error.shortage = Shortage((side == inwards) & touched, inwards, *sums)
    raise error
