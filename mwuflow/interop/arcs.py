"""Edges in plain arrays, solved without the names and attributes of a Network."""

import math
from typing import NamedTuple

import numpy as np

from mwuflow.arrays import Bools, Ints, Number, Numbers
from mwuflow.compiled.kernel import clock
from mwuflow.compiled.threads import using_threads
from mwuflow.electrical.multigrid import Multigrid
from mwuflow.layout.adjacency import adjacency, breadth_first
from mwuflow.layout.graph import BlockGraph
from mwuflow.maxflow.feedback import Feedback
from mwuflow.maxflow.run import Run
from mwuflow.network.numbers import is_whole, join, pack
from mwuflow.network.problem import Problem


class Pairs(NamedTuple):
    """One edge, from its lower end to its higher, for each pair of nodes that arcs join."""

    tail: Ints
    head: Ints
    dart: Ints  # for each arc: 2e along its edge e, or 2e + 1 against it

    @staticmethod
    def of(tail: Ints, head: Ints) -> "Pairs":
        """No arc may come twice."""
        key = np.minimum(tail, head).astype(np.int64) << 32 | np.maximum(tail, head)
        key, edge = np.unique(key, return_inverse=True)
        return Pairs((key >> 32).astype(np.int32), key.astype(np.int32), 2 * edge + (tail > head))

    def both_ways(self, amounts: Numbers) -> tuple[Numbers, Numbers]:
        """The arcs' amounts along each edge and against it; 0 where there is no such arc."""
        darts = np.zeros(2 * len(self.tail), amounts.dtype)
        darts[self.dart] = amounts
        return darts[::2].copy(), darts[1::2].copy()

    def on_arcs(self, flow: Numbers) -> Numbers:
        along = flow[self.dart >> 1]
        return np.where(self.dart & 1, 0 - along, along)


class Answer(NamedTuple):
    flow: Numbers
    value: Number
    upper_bound: Number
    source_side: Bools


def problem_of(
    node_count: int, tail: Ints, head: Ints, cap: Numbers, back: Numbers, source: int, sink: int
) -> Problem:
    ends = np.array([source], np.int32), np.array([sink], np.int32)
    return Problem(node_count, tail, head, cap, back, *ends, is_whole(cap) and is_whole(back))


def solve(problem: Problem, eps: float = 0, cutoff: Number = math.inf) -> Answer:
    """A flow of the maximum value or of `cutoff`, whichever is less. Raises Unbounded."""
    with using_threads(None):
        layout = BlockGraph(problem)
        run = Run(layout, clock(), None, None)
        flow, value = run.solve(Feedback(), Multigrid(), eps)
        flow = layout.restore(flow)
    if run.stopped:
        raise KeyboardInterrupt  # these callers have no way to return half an answer
    answer = Answer(flow, value, run.cut.capacity, run.cut.side[layout.position])
    if value <= cutoff:
        return answer
    throttled = solve(_throttled(problem, cutoff))
    return answer._replace(flow=throttled.flow[:-1], value=throttled.value)


def _throttled(problem: Problem, cutoff: Number) -> Problem:
    """With a new source, joined to the old one by a last edge that carries `cutoff` at most."""
    n = problem.node_count
    tail = np.concatenate([problem.tail, [n]], dtype=np.int32)
    head = np.concatenate([problem.head, problem.sources], dtype=np.int32)
    cap, back = np.split(join([problem.cap, pack([cutoff]), problem.back, pack([0])]), 2)
    return problem_of(n + 1, tail, head, cap, back, n, int(problem.sinks[0]))


def reaching_the_sink(problem: Problem, flow: Numbers) -> Bools:
    """The smallest sink side: the nodes from which the flow leaves a way to the sink."""
    darts = adjacency(
        problem.node_count, problem.tail.view(np.uint32), problem.head.view(np.uint32)
    )
    room_inwards = np.empty(2 * len(flow), np.uint8)
    room_inwards[::2], room_inwards[1::2] = -flow < problem.back, flow < problem.cap
    waiting = np.ones(problem.node_count, bool)
    waiting[problem.sinks] = False
    breadth_first(darts, problem.sinks, waiting, room_inwards[darts.dart])
    return ~waiting
