"""From a maximum flow to the cheapest one: any other differs from it by a circulation.

A two-way edge becomes two arcs. Edges across a minimum cut are the same in every maximum flow, so
they are left out, and the parts between the cuts get their prices one after another.
"""

import math
from typing import NamedTuple

import numpy as np

from mwuflow.arrays import Bools, Ints, Number, Numbers
from mwuflow.errors import InputError
from mwuflow.maxflow.costs.scaling import cheapest_circulation
from mwuflow.maxflow.cycles import without_cycles
from mwuflow.network.adjacency import adjacency, reached
from mwuflow.network.numbers import binary_exponent, is_whole, join, less, net_sums, total
from mwuflow.network.problem import Problem

_STEP = 1024


class Bottomless(InputError):
    """Infinite arcs form a cycle of negative cost."""

    cycle: list[int]  # its nodes


class _Arcs(NamedTuple):
    tail: Ints
    head: Ints
    up: Numbers  # the room to add flow, and to take it away
    down: Numbers
    cost: Numbers


def cheapest(
    problem: Problem, lower: Numbers | None, cost: Numbers, flow: Numbers, side: Bools
) -> tuple[Numbers, Numbers]:
    """`flow` is a maximum flow and `side` a minimum cut. Returns the cheapest, and its prices."""
    if is_whole(cost):
        return _within_growing_bounds(problem, lower, cost, flow, side)
    # A cost that only forbids an edge must not coarsen the grid of the others.
    most = float(np.median(np.abs(cost[cost != 0]))) * _STEP
    while True:
        found = _within_growing_bounds(problem, lower, cost.clip(-most, most), flow, side)
        idle = np.abs(found[0]) <= (0 if lower is None else lower)
        if ((np.abs(cost) <= most) | np.where(cost > 0, idle, found[0] == problem.cap)).all():
            return found
        most *= _STEP


def _within_growing_bounds(
    problem: Problem, lower: Numbers | None, cost: Numbers, flow: Numbers, side: Bools
) -> tuple[Numbers, Numbers]:
    """Nor must a capacity that is never reached: floats get more room only where they use it up."""
    most = (
        math.inf
        if problem.integral
        else 4 * float(np.abs(flow).max(initial=0)) or _least_room(problem)
    )
    while True:
        flow, price, held_back = _circulate(problem, lower, cost, flow, side, most)
        if not held_back:
            return flow, price
        most *= _STEP


def _circulate(
    problem: Problem, lower: Numbers | None, cost: Numbers, flow: Numbers, side: Bools, most: float
) -> tuple[Numbers, Numbers, bool]:
    """Changes no edge by more than `most`, and says whether that held any back."""
    n, m, twice = problem.node_count, len(flow), np.flatnonzero(problem.back > 0)
    cost_exponent = 0 if is_whole(cost) else _cost_exponent(cost, n)
    real = _as_arcs(problem, lower, _integers(np.rint, cost, cost_exponent), flow, twice)
    _refuse_bottomless(n + 2, real)
    ample = min(enough := _ample(real, flow), most)
    exponent = 0 if problem.integral else max(binary_exponent(ample * 4 * len(real.up)) - 61, -1074)
    up, down = (_integers(np.floor, np.minimum(x, _like(x, ample)), exponent) for x in real[2:4])
    arcs = real._replace(up=up, down=down)

    near = np.r_[side, True, False]
    inside = near[arcs.tail] & near[arcs.head]
    rooms = adjacency(n + 2, arcs.tail, arcs.head, (inside & (up > 0), inside & (down > 0)))
    part = 2 - near - reached(rooms, np.array([n])).astype(np.int8)
    free = np.flatnonzero((part[arcs.tail] == part[arcs.head]) & (arcs.tail != arcs.head))
    moved, price = cheapest_circulation(n + 2, *(column[free] for column in arcs))
    change = np.where((arcs.tail == arcs.head) & (arcs.cost < 0), up, 0 * up).astype(moved.dtype)
    change[free] = moved
    price = price.astype(object) if arcs.cost.dtype.hasobject else price
    _price_the_parts(arcs, part, price)
    held = ((change == up) & (real.up > ample)) | ((change == -down) & (real.down > ample))

    if not problem.integral:  # a bound is met exactly, not to within the grid
        exact = np.ldexp(change.astype(float), exponent)
        exact = np.where((change == up) & (change > 0), np.minimum(real.up, ample), exact)
        change = np.where((change == -down) & (change < 0), -np.minimum(real.down, ample), exact)
    flow = flow + change[:m]
    flow[twice] -= change[m : m + len(twice)]
    idle = (cost == 0) & (problem.tail != problem.head) & (True if lower is None else lower == 0)
    if idle.any():  # cycles that cost nothing and that nothing asks for
        flow = np.where(idle, without_cycles(*problem.graph, np.where(idle, flow, 0)), flow)
    if not problem.integral:
        flow = np.clip(flow, -problem.back if lower is None else lower - problem.back, problem.cap)
    price = price[:n] - price[problem.sources[0]]
    return (
        flow,
        np.ldexp(price.astype(float), cost_exponent) if cost_exponent else price,
        ample < enough and held.any(),
    )


def _least_room(problem: Problem) -> float:
    return float(problem.cap[problem.cap > 0].min(initial=1.0))


def _cost_exponent(cost: Numbers, nodes: int) -> int:
    """Fractions are rounded to the finest grid that 64 bits can be expected to hold."""
    bits = min(48, max(34, 54 - nodes.bit_length()))
    return binary_exponent(float(np.abs(cost).max())) - bits or -1


def _integers(rounding: np.ufunc, amounts: Numbers, exponent: int) -> Numbers:
    if amounts.dtype.kind == "f":
        return rounding(np.ldexp(amounts, -exponent)).astype(np.int64)
    small = amounts.min(initial=0) > -(2**58) and amounts.max(initial=0) < 2**58
    return amounts.astype(np.int64 if small else object)


def _like(amounts: Numbers, limit: Number) -> Numbers:
    return np.array(limit, object if limit >= 2**53 and isinstance(limit, int) else amounts.dtype)


def _as_arcs(
    problem: Problem, lower: Numbers | None, cost: Numbers, flow: Numbers, twice: Ints
) -> _Arcs:
    """The edges, their second arcs, and arcs from one new source and to one new sink."""
    (tail, head, cap, back), n = problem.edges, problem.node_count
    sources, sinks = problem.sources, problem.sinks
    along, against = np.maximum(flow, 0), np.maximum(-flow[twice], 0)
    inflow = net_sums(flow, n, head, tail)
    endless = np.full(len(sources) + len(sinks), math.inf)
    given = np.maximum(np.r_[-inflow[sources], inflow[sinks]], 0) if lower is None else endless
    up = [less(cap, along), less(back[twice], against), endless]
    down = [along if lower is None else less(along, lower), against, given]
    ups, downs = np.split(join(up + down), 2)
    return _Arcs(
        np.r_[tail, head[twice], np.full(len(sources), n), sinks].astype(np.uint32),
        np.r_[head, tail[twice], sources, np.full(len(sinks), n + 1)].astype(np.uint32),
        ups,
        downs,
        np.r_[cost, cost[twice], np.zeros(len(endless), int)],
    )


def _ample(arcs: _Arcs, flow: Numbers) -> Number:
    """A change that some cheapest flow stays below: each gainful cycle has an arc that gains."""
    gaining = join([arcs.up[arcs.cost < 0], arcs.down[arcs.cost > 0]])
    if (gaining == math.inf).any():
        gaining = join([room[room != math.inf] for room in arcs[2:4]])
    ample = total(gaining, whole=flow.dtype.kind != "f")
    ample = min(ample, 1e290) if flow.dtype.kind == "f" else ample
    return (
        ample + 1
        if flow.dtype.kind != "f"
        else 2 * ample or float(np.abs(flow).max(initial=0)) or 1.0
    )


def _refuse_bottomless(nodes: int, arcs: _Arcs) -> None:
    if not (arcs.cost[endless := arcs.up == math.inf] < 0).any():
        return
    both = endless & (arcs.down == math.inf)
    tail, head, cost = arcs.tail[endless], arcs.head[endless], arcs.cost[endless]
    bounds = np.ones(len(tail), int), both[endless].astype(int)
    used, _ = cheapest_circulation(nodes, tail, head, *bounds, cost)
    gain = used * cost
    if total(gain) < 0:
        error = Bottomless("the cost falls without end")
        error.cycle = np.unique(tail[used != 0]).tolist()
        raise error


def _price_the_parts(arcs: _Arcs, part: Ints, price: Numbers) -> None:
    """Between parts there is room only towards the source. Raise prices until none of it pays."""
    ways = (arcs.tail, arcs.head, arcs.up, arcs.cost), (arcs.head, arcs.tail, arcs.down, -arcs.cost)
    for later in (1, 2):
        rise = 0
        for tail, head, room, cost in ways:
            out = (part[tail] == later) & (part[head] < later) & (room > 0)
            rise = max(rise, (price[head[out]] - price[tail[out]] - cost[out]).max(initial=0))
        price[part >= later] += rise
