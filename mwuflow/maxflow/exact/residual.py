"""The residual graph, in whole units of 2**exponent.

Every edge at a terminal is full from the start, so the terminals drop out and leave their
neighbours with surpluses and deficits. Any other edge is two arcs, each the mate of the other.
Capacities are clamped to twice an upper bound on the flow, and rounded down to a unit in which
all the surpluses together fit 64 bits.
"""

import math
import sys
from typing import Any

import numpy as np

from mwuflow.arrays import Bools, Ints, Number, Numbers, Rows
from mwuflow.compiled.kernel import kernel, signed, span, subroutine, unsigned
from mwuflow.compiled.threads import in_parallel, in_parts, parts
from mwuflow.maxflow.bounds import first_cut
from mwuflow.network.numbers import binary_exponent
from mwuflow.network.problem import Problem

BITS = 61
NONE = unsigned(2**32 - 1)
_NARROW, _WIDE = (np.dtype([("to", "u4"), ("mate", "u4"), ("room", n)]) for n in ("u4", "i8"))


# The problem's edges, each node's place, the source's place (the sink's is the next), and the unit:
# two factors, since one could overflow, and the clamp. numba takes a plain tuple faster.
_Edges = tuple[Ints, Ints, Numbers, Numbers, Ints, int, tuple[Any, Any, Any]]


class Residual:
    """The arcs that leave node u are start[u] to start[u + 1]."""

    def __init__(self, problem: Problem, bound: Number | None = None) -> None:
        self.problem, self.place = problem, problem.places()
        self.node_count = n = problem.node_count
        tail, head, cap, back = problem.edges
        if cap.dtype.hasobject:  # too large to sum as floats
            cap, back = np.where(cap > 0, math.inf, 0), np.where(back > 0, math.inf, 0)
        self._spans = spans = parts(len(tail))
        self._cursors = cursors = np.zeros((len(spans), n), np.uint32)
        self.arc_of = np.empty(len(tail), np.uint32)  # or NONE
        arrays = tail, head, cap, back, self.place, n, self.arc_of
        sums = in_parallel(lambda i: _count_arcs(*spans[i], *arrays, cursors[i]), len(spans))
        supply, demand, ties, widest = zip(*sums, strict=True)
        self.ties = sum(ties)  # edges at a terminal
        top = self._choose_unit(sum(supply), sum(demand), bound)
        self._edges = tail, head, *self._limits(top)
        self.start = np.empty(n + 1, np.uint32)
        narrow = self.exponent == 0 and min(max(widest), 2 << top) < 2**32
        self.arcs = np.empty(_share_out(cursors, self.start), _NARROW if narrow else _WIDE)
        self.size = n + len(self.arcs)  # the work of one pass
        self.reset()

    def reset(self) -> None:
        """Take all flow off the arcs."""
        spans, cursors = self._spans, self._cursors.copy()
        arrays, excess = (self._edges, self.arcs, self.arc_of), np.zeros(cursors.shape, np.int64)
        in_parallel(lambda i: _place_arcs(*spans[i], *arrays, cursors[i], excess[i]), len(spans))
        self.excess = excess[0] if len(spans) == 1 else excess.sum(axis=0)

    def _choose_unit(self, supply: float, demand: float, bound: Number | None) -> int:
        """Returns the clamp's exponent, in units."""
        if bound is None and (bound := min(supply, demand)) == math.inf:
            bound = first_cut(self.problem).capacity
        top = binary_exponent(sys.float_info.max if bound == math.inf else bound or 5e-324) + 1
        top = max(top, 1) if self.problem.integral else top
        bits = top + self.ties.bit_length()
        if 0 < supply + demand < math.inf:
            bits = min(bits, max(top, binary_exponent(supply + demand)))
        self.exponent = max(bits - BITS, 0 if self.problem.integral else -1074)
        return top - self.exponent

    def _limits(self, top: int) -> tuple[Any, ...]:
        cap, back, shift = self.problem.cap, self.problem.back, self.exponent
        unit: Any = 1, 1, 1 << top
        if cap.dtype.kind == "f":
            unit = 2.0 ** -(shift // 2), 2.0 ** (shift // 2 - shift), 2.0**top
        elif shift or cap.dtype.hasobject:
            clamp = np.array(1 << top + shift, object)
            cap, back = ((np.minimum(x, clamp) >> shift).astype(np.int64) for x in (cap, back))
        return cap, back, self.place, self.node_count, unit

    def fill(self, side: Bools) -> None:
        """Saturate every arc that leaves the marked nodes."""
        _fill(self.start, self.arcs, self.excess, side)

    def flow(self) -> Ints:
        """For each edge, in units. It conserves only where there is no surplus or deficit."""
        flow = np.empty(len(self.arc_of), np.int64)
        in_parts(_read_flow, len(flow), self._edges, self.arc_of, self.arcs, flow)
        return flow


@subroutine
def _units(amount: Number, unit: tuple[Any, Any, Any]) -> int:
    return signed(min(signed(1) * amount * unit[0] * unit[1], unit[2]))


@subroutine
def _runs_forwards(u: int, v: int, source: int) -> bool:
    """Whether an edge at a terminal carries its flow from tail to head."""
    return u == source or v > source


@kernel
def _count_arcs(
    first: int,
    end: int,
    tail: Ints,
    head: Ints,
    cap: Numbers,
    back: Numbers,
    place: Ints,
    source: int,
    arc_of: Ints,
    degree: Ints,
) -> tuple[float, float, int, float]:
    """Returns what the source offers, what the sink takes, their edges, and the widest room."""
    supply = demand = widest = 0.0
    ties = 0
    for e in span(first, end):
        u, v, arc_of[e] = place[tail[e]], place[head[e]], NONE
        if u == v:
            continue
        if max(u, v) >= source:
            amount = np.float64(cap[e] if _runs_forwards(u, v, source) else back[e])
            supply += amount if source in (u, v) else 0.0
            demand += amount if max(u, v) > source else 0.0
            ties += 1
        elif cap[e] > 0 or back[e] > 0:
            arc_of[e] = 0
            degree[u] += 1
            degree[v] += 1
            widest = max(widest, np.float64(cap[e]) + np.float64(back[e]))
    return supply, demand, ties, widest


@kernel
def _share_out(cursors: Ints, start: Ints) -> int:
    """From each part's degrees to where it puts its first arc. Returns the number of arcs."""
    count = 0
    for u in range(len(start) - 1):
        start[u] = count
        for part in range(len(cursors)):
            degree, cursors[part, u] = signed(cursors[part, u]), count
            count += degree
    start[-1] = count
    return count


@kernel
def _place_arcs(
    first: int, end: int, edges: _Edges, arcs: Rows, arc_of: Ints, cursor: Ints, excess: Ints
) -> None:
    tail, head, cap, back, place, source, unit = edges
    for e in span(first, end):
        u, v = place[tail[e]], place[head[e]]
        if min(u, v) < source <= max(u, v):
            amount = _units(cap[e] if _runs_forwards(u, v, source) else back[e], unit)
            excess[min(u, v)] += amount if max(u, v) == source else -amount
        elif arc_of[e] != NONE:
            arc_of[e] = k = cursor[u]
            mate = cursor[v]
            cursor[u], cursor[v] = k + 1, mate + 1
            along, against = arcs[k], arcs[mate]
            along["to"], along["mate"], along["room"] = v, mate, _units(cap[e], unit)
            against["to"], against["mate"], against["room"] = u, k, _units(back[e], unit)


@subroutine
def push(arcs: Rows, k: int, amount: int) -> None:
    arcs[k]["room"] -= amount
    arcs[arcs[k]["mate"]]["room"] += amount


@subroutine
def facing(arcs: Rows, k: int, way: int) -> int:
    """Arc k, or its mate for a search that runs against the flow."""
    return unsigned(k) if way > 0 else arcs[k]["mate"]


@kernel
def _fill(start: Ints, arcs: Rows, excess: Ints, side: Bools) -> None:
    for u in range(len(side)):
        for k in range(start[u], start[u + 1] if side[u] else start[u]):
            v, amount = arcs[k]["to"], signed(arcs[k]["room"])
            if not side[v]:
                push(arcs, k, amount)
                excess[u], excess[v] = excess[u] - amount, excess[v] + amount


@kernel
def _read_flow(first: int, end: int, edges: _Edges, arc_of: Ints, arcs: Rows, flow: Ints) -> None:
    tail, head, cap, back, place, source, unit = edges
    for e in span(first, end):
        u, v, flow[e] = place[tail[e]], place[head[e]], 0
        if arc_of[e] != NONE:
            flow[e] = _units(cap[e], unit) - signed(arcs[arc_of[e]]["room"])
        elif u != v and max(u, v) >= source:
            forwards = _runs_forwards(u, v, source)
            flow[e] = _units(cap[e], unit) if forwards else -_units(back[e], unit)
