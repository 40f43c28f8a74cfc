"""The two proofs of a solve: a flow below the maximum, and a cut above it."""

import math
from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from mwuflow.arrays import Bools, Ints, Number, Numbers
from mwuflow.compiled.kernel import kernel, span
from mwuflow.compiled.threads import in_parts
from mwuflow.errors import InputError
from mwuflow.network.adjacency import adjacency, breadth_first
from mwuflow.network.numbers import total
from mwuflow.network.problem import Problem

TOO_LARGE = "the flow is too large for floating point: scale the capacities down"


class Flow(NamedTuple):
    value: Number
    recover: Callable[[], Numbers]  # the amount on each edge, conserving and without cycles


class Cut(NamedTuple):
    capacity: Number
    side: Bools
    amounts: Numbers  # the capacities that cross it


class Candidate(NamedTuple):
    """What a stage has found."""

    flow: Flow | None = None
    cut: Cut | None = None
    final: bool = False  # the maximum flow, and the minimum cut with the largest source side

    def carried_back(self, place: Ints, restore: Callable[[Numbers], Numbers]) -> "Candidate":
        """From a graph with the same cuts, in which each of our nodes has a place."""
        flow, cut, final = self
        return Candidate(
            flow and Flow(flow.value, lambda: restore(flow.recover())),
            cut and cut._replace(side=cut.side[place]),
            final,
        )


class Unbounded(InputError):
    """A path of infinite edges joins the terminals."""

    path: list[int]  # its nodes


def no_flow(problem: Problem) -> Flow:
    zero = 0 if problem.integral else 0.0
    return Flow(zero, lambda: np.full(len(problem.tail), zero))


def cut_at(problem: Problem, side: Bools) -> Cut:
    """Summed from the problem's own numbers, so it is a true upper bound."""
    found = np.empty(len(problem.tail), problem.cap.dtype)
    spans = in_parts(_gather_crossing, len(found), *problem.edges, side, found)
    amounts = np.concatenate([found[first:end] for first, end in spans])
    return Cut(total(amounts, problem.integral), side, amounts)


def first_cut(problem: Problem) -> Cut:
    """The smaller cut around a terminal, or else around all that infinite edges reach."""
    sources, rest = np.zeros(problem.node_count, bool), np.ones(problem.node_count, bool)
    sources[problem.sources], rest[problem.sinks] = True, False
    cut = smaller(cut_at(problem, sources), cut_at(problem, rest))
    if cut.capacity < math.inf:
        return cut
    along, against = problem.cap == math.inf, problem.back == math.inf
    ends, waiting = problem.graph, ~sources
    order = breadth_first(adjacency(*ends, (along, against)), problem.sources, waiting)
    if waiting[problem.sinks].all():
        return cut_at(problem, ~waiting)
    start, _, before = adjacency(*ends, (against, along))
    rank = np.where(sources, -1, len(order))
    rank[order] = np.arange(len(order))
    error = Unbounded("the flow is unbounded")
    error.path = path = [min(problem.sinks, key=rank.__getitem__)]
    while not sources[node := path[-1]]:
        path.append(min(before[start[node] : start[node + 1]], key=rank.__getitem__))
    path.reverse()
    raise error


def smaller(cut: Cut, other: Cut) -> Cut:
    return other if other.capacity < cut.capacity else cut


@kernel
def _gather_crossing(
    first: int,
    end: int,
    tail: Ints,
    head: Ints,
    cap: Numbers,
    back: Numbers,
    side: Bools,
    found: Numbers,
) -> tuple[int, int]:
    last = first
    for e in span(first, end):
        if side[tail[e]] != side[head[e]]:
            found[last] = amount = cap[e] if side[tail[e]] else back[e]
            last += int(amount != 0)
    return first, last
