"""Exact answers for any numbers, from algorithms that only know 64-bit integers.

What the residual graph's rounding hid is at most the room left in the cut that it finds. That is
far smaller than the flow, and is the next phase's problem. Ordinary inputs need one phase.
"""

import math
from collections.abc import Callable, Iterator
from functools import partial
from typing import Literal

import numpy as np

from mwuflow.arrays import Bools, Number, Numbers, frozen
from mwuflow.errors import InputError
from mwuflow.maxflow.bounds import TOO_LARGE, Candidate, Cut, Flow, cut_at
from mwuflow.maxflow.contraction import Contraction
from mwuflow.maxflow.cycles import without_cycles
from mwuflow.maxflow.exact.pseudoflow import Pseudoflow
from mwuflow.maxflow.exact.residual import Residual
from mwuflow.maxflow.recovery import conserving, guaranteed
from mwuflow.network.numbers import total
from mwuflow.network.problem import Problem
from mwuflow.watch import OutOfTime

FULL = 1e-10  # a float edge with less room than this share of its capacity is saturated

# From a residual graph to the nodes that reach no deficit, or None if its budget runs out.
Settle = Callable[[Residual], Bools | None]


def in_phases(problem: Problem, settle: Settle) -> Iterator[Candidate]:
    """Ends with the final answer or, however it is stopped, with the flow so far."""
    residual = Residual(problem)
    earlier = found = None
    try:
        while (side := settle(residual)) is not None:
            side[problem.sources], side[problem.sinks] = True, False
            cut = cut_at(problem, side)
            if cut.capacity == math.inf:
                raise InputError(TOO_LARGE)
            recover: Callable[[], Numbers] = partial(_sum, problem, earlier, residual)
            hidden = _hidden(residual, cut, first=earlier is None)
            if hidden == "tiny edges":
                cut, recover = _refined(problem, earlier := recover(), cut)
            if hidden != "flow":
                found = Flow(cut.capacity, partial(_finish, problem, earlier, recover, cut))
                yield Candidate(found, cut, final=True)
                return
            earlier = recover()
            value = min(cut.capacity, _into_sinks(problem, earlier))
            yield Candidate(
                found := Flow(value, partial(without_cycles, *problem.graph, earlier)), cut
            )
            rest = _rest(problem, earlier, cut)
            residual = Residual(rest, bound=cut_at(rest, cut.side).capacity)
    except (KeyboardInterrupt, OutOfTime):
        yield Candidate(found or guaranteed(problem, residual.flow(), residual.exponent))
        raise
    yield Candidate(found or guaranteed(problem, residual.flow(), residual.exponent))


def _hidden(residual: Residual, cut: Cut, first: bool) -> Literal["flow", "tiny edges"] | None:
    """What rounding has left in the cut, float noise aside."""
    rest, exponent = residual.problem, residual.exponent
    if rest.integral and exponent == 0:
        return None
    amounts = cut.amounts if first else cut_at(rest, cut.side).amounts
    if rest.integral:
        return "flow" if any(int(amount) % (1 << exponent) for amount in amounts.tolist()) else None
    unit = 2.0**exponent
    if len(amounts) * unit > FULL / 10 * cut.capacity:
        return "flow" if np.fmod(amounts, unit).any() else None
    share = FULL * max(1, len(amounts) / 16)  # among a million edges, some are always small
    return "tiny edges" if np.fmod(amounts[amounts < unit / share], unit).any() else None


def _refined(problem: Problem, flow: Numbers, cut: Cut) -> tuple[Cut, Callable[[], Numbers]]:
    """The minimum cut and the whole flow. So little is missing that most edges can be merged."""
    rest = _rest(problem, flow, cut)
    merged = Contraction(rest, roomy=math.nextafter(2 * cut_at(rest, cut.side).capacity, math.inf))
    *_, last = in_phases(merged.problem, _by_pseudoflow)
    trickle, found, _ = last.carried_back(merged.part, merged.expand)
    assert trickle and found
    return cut_at(problem, found.side), lambda: _added(problem, flow, trickle.recover())


def _by_pseudoflow(residual: Residual) -> Bools:
    (pseudoflow := Pseudoflow(residual)).run(math.inf)
    return pseudoflow.cut_off


def _sum(problem: Problem, earlier: Numbers | None, residual: Residual) -> Numbers:
    flow = conserving(residual.problem, residual.flow(), residual.exponent)
    return flow if earlier is None else _added(problem, earlier, flow)


def _added(problem: Problem, earlier: Numbers, flow: Numbers) -> Numbers:
    if problem.integral:
        return earlier.astype(object) + flow.astype(object)
    return np.clip(earlier + flow, -problem.back, problem.cap)


def _into_sinks(problem: Problem, flow: Numbers) -> Number:
    at_sink = np.isin(problem.head, problem.sinks) | np.isin(problem.tail, problem.sinks)
    return total(np.abs(flow[at_sink]))


def _rest(problem: Problem, flow: Numbers, cut: Cut) -> Problem:
    """The room that the flow leaves. A float edge that is full but for rounding has none."""
    limits = problem.cap, problem.back
    if problem.integral:
        ample = 4 * cut.capacity
        cap, back = (np.array([int(min(x, ample)) for x in a.tolist()], object) for a in limits)
        return problem._replace(cap=cap - flow, back=back + flow)
    with np.errstate(over="ignore"):
        rooms = problem.cap - flow, problem.back + flow
    cap, back = (np.where(x < FULL * limit, 0, x) for x, limit in zip(rooms, limits, strict=True))
    return problem._replace(cap=frozen(cap), back=frozen(back))


def _finish(
    problem: Problem, earlier: Numbers | None, recover: Callable[[], Numbers], cut: Cut
) -> Numbers:
    flow = recover() if earlier is None else without_cycles(*problem.graph, recover())
    if problem.integral:
        return flow
    # Each saturated edge gets its very capacity, in place of that rounded to the grid.
    near, far = cut.side[problem.tail], cut.side[problem.head]
    forwards = np.where(near == far, flow > 0, near)
    limit = np.where(forwards, problem.cap, 0 - problem.back)
    full = (near == far) & (np.abs(flow) >= (1 - FULL) * np.abs(limit))
    full &= total(np.abs(limit[full] - flow[full])) <= FULL * cut.capacity
    return np.where(full | (near != far), limit, flow)
