"""Exact answers for any numbers, from a solver that only knows 64-bit integers.

What can still be added to a flow is at most the room left in the best cut. A phase clamps all room
to twice that, rounds it down to a grid that fits 64 bits, and solves. What the rounding hid is far
smaller, and is the next phase's problem. Ordinary inputs need one phase.
"""

import math
import sys
from collections.abc import Iterator

import numpy as np

from mwuflow.arrays import Ints, Number, Numbers
from mwuflow.bounds.balancing import GridFlow
from mwuflow.bounds.conserving import cancel_cycles, conserve
from mwuflow.bounds.cuts import BestCut
from mwuflow.bounds.narrowing import TOO_LARGE, bound_by_finite_cut
from mwuflow.compiled.kernel import kernel, span
from mwuflow.errors import InputError
from mwuflow.exact.pseudoflow import Pseudoflow
from mwuflow.layout.graph import BlockGraph
from mwuflow.network.numbers import binary_exponent, total

BITS = 61  # of the sum of all surpluses, and of any one capacity
FULL = 1e-10  # a float edge with less room than this share of its capacity is saturated


class ExactSolver:
    def __init__(self, graph: BlockGraph, cut: BestCut, start: GridFlow | None = None) -> None:
        if cut.capacity == math.inf:
            bound_by_finite_cut(graph, cut)
        self._graph, self._cut, self._start = graph, cut, start
        self._integral = graph.problem.integral
        self._terminal_darts = graph.terminal_darts()
        self._limit = self._usable_capacities()
        self._flow = np.zeros(graph.edge_count, self._limit.dtype)
        self._phases = 0  # that moved any flow
        self._phase: tuple[Ints, Ints, int] | None = None
        self._finished = False

    def run(self) -> Iterator[None]:
        """Yields between stretches of work; `answer` is valid at any of those points."""
        room, missing = self._limit, self._cut.capacity
        if missing == math.inf:  # a sum of finite floats that overflowed
            missing = sys.float_info.max
        while missing > 0:
            units, exponent = self._on_grid(room, missing)
            left, excess = units.copy(), np.zeros(self._graph.node_count, np.int64)
            self._begin(left, excess, exponent)
            self._phase = units, left, exponent
            solver = Pseudoflow(self._graph, left, excess)
            yield from solver.run()
            self._cut.adopt(solver.source_side)
            if self._cut.capacity == math.inf:
                raise InputError(TOO_LARGE)
            self._end_phase()
            if self._integral and exponent == 0:
                break
            room = self._room()
            missing = total(room[self._cut.darts])
        self._finished = True

    def answer(self) -> tuple[Numbers, Number]:
        """A conserving, acyclic flow on the graph's edges, and its value."""
        self._end_phase()
        if self._phases > 1:
            cancel_cycles(self._graph, self._flow, self._cut.side)
        if not self._finished:
            into_sink = np.isin(self._graph.head, self._graph.blocks.sinks)
            return self._flow, min(total(self._flow[into_sink]), self._cut.capacity)
        if not self._integral:
            self._fill_nearly_full_edges()
        return self._flow, self._cut.capacity

    def _usable_capacities(self) -> Numbers:
        """For each dart. Whole numbers become integers, clamped to what the flow can need."""
        limit = self._graph.dart_capacities()
        limit[self._terminal_darts ^ 1] = 0
        if not self._integral:
            return limit
        ample = 2 * self._cut.capacity + 1
        if ample < 2**BITS:
            return np.minimum(limit, ample).astype(np.int64, copy=False)
        return np.array([int(min(amount, ample)) for amount in limit.tolist()], object)

    def _room(self) -> Numbers:
        """For each dart. A float edge that is full but for rounding has none."""
        with np.errstate(over="ignore"):
            room = self._limit - np.stack([self._flow, -self._flow], axis=1).ravel()
        if not self._integral:
            room[room < FULL * self._limit] = 0
        return room

    def _on_grid(self, room: Numbers, missing: Number) -> tuple[Ints, int]:
        """Room in whole units of 2**exponent, rounded down."""
        top = 0 if self._integral else binary_exponent(missing)
        if self._integral:
            room = np.minimum(room, 2 * missing)
        else:
            with np.errstate(over="ignore"):
                room = np.minimum(np.ldexp(room, -top), 2.0)
        room[self._terminal_darts ^ 1] = 0
        supply = total(room[self._terminal_darts])
        shift = binary_exponent(max(supply, 2 * missing if self._integral else 2.0)) - BITS
        if self._integral:
            return (room >> shift if shift > 0 else room).astype(np.int64, copy=False), max(
                shift, 0
            )
        shift = max(shift, -1074 - top)
        return np.ldexp(room, -shift).astype(np.int64), top + shift

    def _begin(self, room: Ints, excess: Ints, exponent: int) -> None:
        """Take up the starting flow, once, and saturate every dart at a terminal."""
        graph, start, self._start = self._graph, self._start, None
        flow = start.in_units(exponent) if start else np.zeros(graph.edge_count, np.int64)
        graph.blocks.over_edges(_load, graph.tail, graph.head, graph.inner, flow, room, excess)

    def _end_phase(self) -> None:
        if self._phase is None:
            return
        (units, left, exponent), graph = self._phase, self._graph
        flow, excess = units[::2] - left[::2], np.zeros(graph.node_count, np.int64)
        graph.blocks.over_edges(_add_excess, graph.tail, graph.head, flow, excess)
        conserve(graph, flow, excess, self._cut.side)
        if self._integral:
            added = self._flow + (flow.astype(self._flow.dtype, copy=False) << exponent)
        else:
            added = (self._flow + np.ldexp(flow, exponent)).clip(
                -self._limit[1::2], self._limit[::2]
            )
        self._flow, self._phase = added, None
        self._phases += bool(flow.any())

    def _fill_nearly_full_edges(self) -> None:
        """Give each saturated edge its very capacity, in place of that rounded to a grid."""
        full, darts = np.flatnonzero((self._room() == 0) & (self._limit > 0)), self._cut.darts
        added = self._limit[full] - np.abs(self._flow[full >> 1])
        if total(added) <= FULL * self._cut.capacity:
            darts = full
        self._flow[darts >> 1] = np.where(darts & 1, 0 - self._limit[darts], self._limit[darts])


@kernel
def _load(
    first: int, end: int, tail: Ints, head: Ints, inner: Ints, flow: Ints, room: Ints, excess: Ints
) -> None:
    """An edge at a terminal has room one way only, and takes all of it."""
    for e in span(first, end):
        along, against = room[2 * e], room[2 * e + 1]
        amount = min(max(flow[e], -against), along) if inner[head[e]] else along - against
        room[2 * e], room[2 * e + 1] = along - amount, against + amount
        excess[tail[e]] -= amount
        excess[head[e]] += amount


@kernel
def _add_excess(first: int, end: int, tail: Ints, head: Ints, flow: Ints, excess: Ints) -> None:
    for e in span(first, end):
        excess[tail[e]] -= flow[e]
        excess[head[e]] += flow[e]
