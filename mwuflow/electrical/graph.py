"""The Laplacian's copy of a problem's graph, and the way back to the problem's own numbering.

Loops, edges without capacity and edges between two sources or two sinks are left out.
"""

from functools import cached_property
from itertools import pairwise

import numpy as np

from mwuflow.arrays import Bools, Ints, Numbers, frozen
from mwuflow.compiled.kernel import kernel, span, subroutine
from mwuflow.electrical.blocks import Blocks
from mwuflow.electrical.ordering import arrange
from mwuflow.network.adjacency import Adjacency, adjacency, breadth_first
from mwuflow.network.problem import Problem


class BlockGraph:
    def __init__(self, problem: Problem) -> None:
        self.problem = problem
        inner = np.ones(problem.node_count, bool)
        inner[problem.sources] = inner[problem.sinks] = False
        order, starts = arrange(problem, inner)
        bounds = [start + 2 * block for block, start in enumerate([*starts, len(order)])]
        nodes = list(pairwise(bounds))
        self.node_count = bounds[-1]

        self.position = np.empty(problem.node_count, np.uint32)  # of each of the problem's nodes
        for block, (first, end) in enumerate(nodes):
            self.position[order[first - 2 * block : end - 2 * block - 2]] = np.arange(
                first, end - 2, dtype=np.uint32
            )
        self.position[problem.sources] = self.node_count - 2
        self.position[problem.sinks] = self.node_count - 1

        used = (problem.cap > 0) | (problem.back > 0)
        ends = problem.tail, problem.head
        start = np.zeros(self.node_count + 3, np.uint32)
        edges = [np.empty(len(used), np.uint32) for _ in range(3)]
        _sort_edges(*ends, used, self.position, np.array(bounds[1:], np.uint32), start, *edges)
        seam = int(start[self.node_count]), int(start[self.node_count + 1])
        self.blocks = Blocks(nodes, [(int(start[a]), int(start[b])) for a, b in nodes], seam)
        self.edge_count = seam[1]
        self.tail, self.head, self.origin = (array[: seam[1]] for array in edges)  # origin: a dart

    @cached_property
    def inner(self) -> Bools:
        """Marks the nodes that are not terminals."""
        inner = np.ones(self.node_count, bool)
        inner[self.blocks.sources] = inner[self.blocks.sinks] = False
        return inner

    @cached_property
    def darts(self) -> Adjacency:
        return adjacency(self.node_count, self.tail, self.head, None, self.blocks.over_edges)

    def forget_darts(self) -> None:
        self.__dict__.pop("darts", None)

    def reached(self, roots: list[int], ways: tuple[Bools, Bools] | None = None) -> Bools:
        """Marks the roots, and the inner nodes that they reach."""
        darts = adjacency(self.node_count, self.tail, self.head, ways, self.blocks.over_edges)
        marks = self.inner.copy()
        breadth_first(darts, np.array(roots), marks)
        marks ^= self.inner
        marks[roots] = True
        return marks

    def marks(self, side: Bools) -> Bools:
        """A source side of the problem, on these nodes."""
        marks = np.zeros(self.node_count, bool)
        marks[self.position] = side
        marks[self.blocks.sources] = True
        return marks

    def as_problem(self) -> Problem:
        """The same problem in this numbering."""
        both = self.problem.cap, self.problem.back
        limits = np.empty((2, self.edge_count), both[0].dtype)
        self.blocks.over_edges(_gather_capacities, self.origin, *both, limits)
        edges = map(frozen, (self.tail, self.head, *limits))
        ends = np.array(self.blocks.sources), np.array(self.blocks.sinks)
        return Problem._make([*edges, self.node_count, *ends, self.problem.integral])

    def terminal_darts(self) -> Ints:
        """The darts out of a source, and those into a sink."""
        start, dart, _ = self.darts
        leaving = [dart[start[u] : start[u + 1]] for u in self.blocks.sources]
        entering = [dart[start[u] : start[u + 1]] ^ 1 for u in self.blocks.sinks]
        return np.concatenate(leaving + entering)

    def restore(self, flow: Numbers) -> Numbers:
        """A flow on these edges as a flow on the problem's."""
        restored = np.zeros(len(self.problem.tail), flow.dtype)
        self.blocks.over_edges(_restore, self.origin, flow, restored)
        return restored


@subroutine
def _block_end(ends: Ints, node: int) -> int:
    block = 0
    while node >= ends[block]:
        block += 1
    return ends[block]


@kernel
def _sort_edges(
    tail: Ints,
    head: Ints,
    used: Bools,
    position: Ints,
    ends: Ints,
    start: Ints,
    new_tail: Ints,
    new_head: Ints,
    origin: Ints,
) -> None:
    """Counting sort by the lower end, with the seam last. Afterwards row u begins at start[u]."""
    nodes = ends[-1]
    for placing in range(2):
        for e in range(len(tail)):
            a, b = position[tail[e]], position[head[e]]
            if a == b or not used[e]:
                continue
            u, v = min(a, b), max(a, b)
            end, row = _block_end(ends, u), u
            if v >= nodes - 2:
                v = end - (nodes - v)
            elif v >= end:
                row = nodes
            if placing:
                k = start[row + 1]
                new_tail[k], new_head[k], origin[k] = u, v, 2 * e + int(a > b)
                start[row + 1] += 1
            else:
                start[row + 2] += 1
        if not placing:
            for row in range(2, len(start)):
                start[row] += start[row - 1]


@kernel
def _gather_capacities(
    first: int, end: int, origin: Ints, cap: Numbers, back: Numbers, limits: Numbers
) -> None:
    for e in span(first, end):
        turned, edge = origin[e] & 1, origin[e] >> 1
        limits[turned, e], limits[1 - turned, e] = cap[edge], back[edge]


@kernel
def _restore(first: int, end: int, origin: Ints, flow: Numbers, restored: Numbers) -> None:
    for e in span(first, end):
        restored[origin[e] >> 1] = 0 - flow[e] if origin[e] & 1 else flow[e]
