"""An acyclic flow as paths from sources to sinks, largest first.

Work goes in phases. While no path can carry more than `ceiling`, one depth-first search takes out
every path that carries at least `floor`, half of that, and the phase is sorted. A phase that
outgrows its buffer is undone and narrowed, so the first path never waits for all the others.
"""

import math
from collections.abc import Hashable, Iterator
from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from mwuflow.arrays import Bools, Ints, Number, Numbers
from mwuflow.compiled.kernel import kernel
from mwuflow.errors import CertificateError
from mwuflow.maxflow.cycles import without_cycles
from mwuflow.network.adjacency import adjacency

if TYPE_CHECKING:
    from mwuflow.maxflow.result import FlowResult

DUST = 1e-13  # of the value: in floating point, less than this is left over from rounding
_STEPS_PER_EDGE = 4  # the size of a phase's buffer
_COMPLETE, _FULL, _CYCLE = range(3)


class Path(NamedTuple):
    amount: Number
    nodes: list[Hashable]  # names, from a source to a sink
    edges: list[int]  # places in the input


def paths(result: "FlowResult") -> Iterator[Path]:
    rest = _Remainder(result)
    least = max(DUST * result.value, math.ulp(0)) if rest.left.dtype.kind == "f" else 1
    ceiling = max(rest.left.tolist(), default=0)
    floor = max(least, _halfway(0, ceiling))
    while ceiling >= least:
        before = rest.left.copy()
        amounts, complete, next_ceiling = rest.take(floor)
        if not complete and floor < ceiling:
            rest.left = before
            floor = max(_halfway(floor, ceiling), sorted(amounts)[len(amounts) // 2])
            continue
        for number in sorted(range(len(amounts)), key=amounts.__getitem__, reverse=True):
            yield rest.path(number, amounts[number])
        if complete:
            ceiling, floor = next_ceiling, max(least, _halfway(0, next_ceiling))


def _halfway(low: Number, high: Number) -> Number:
    """Rounded up, so that narrowing ends at `high`."""
    if isinstance(high, int):
        return (low + high + 1) // 2
    return max(low + (high - low) / 2, math.nextafter(low, high))


class _Remainder:
    """The flow that is in no path yet, on arcs that point its way and are sorted by their tails."""

    def __init__(self, result: "FlowResult") -> None:
        network, n = result.network, result.network.node_count
        self.nodes, every = network.nodes, np.arange(n)
        # Two more nodes feed all that is supplied, and take all that is delivered.
        tail = np.r_[network.tail, np.full(n, n), every].astype(np.uint32)
        head = np.r_[network.head, every, np.full(n, n + 1)].astype(np.uint32)
        flow = np.concatenate([result.flow, result.supplied.array, result.delivered.array])
        if network.lower is not None or network.cost is not None:
            flow = without_cycles(n + 2, tail, head, np.where(tail == head, 0, flow))
        darts = adjacency(n + 2, tail, head, (flow > 0, flow < 0))
        self.start, self.edge, self.head = (column.astype(np.int64) for column in darts)
        self.edge >>= 1
        self.tail = tail[self.edge] ^ head[self.edge] ^ self.head
        self.left = np.abs(flow[self.edge])
        self.sources, self.is_sink = np.array([n]), np.arange(n + 2) == n + 1
        self.steps = np.empty(_STEPS_PER_EDGE * len(self.edge), np.int32)
        self.ends = np.zeros(len(self.edge) + 1, np.int64)  # each path empties an arc

    def take(self, floor: Number) -> tuple[list[Number], bool, Number]:
        """The amounts of paths of `floor` or more, whether that is all, and a bound on the rest."""
        amounts, passed = np.empty_like(self.left), np.zeros(1, self.left.dtype)
        graph = self.start, self.tail, self.head, self.sources, self.is_sink
        scratch = self.start.copy(), np.empty(len(self.left), np.int32)
        found = amounts, self.ends, self.steps, passed
        count, ending = _take_paths(*graph, self.left, floor, *scratch, *found)
        if ending == _CYCLE:
            raise CertificateError("the flow has a cycle, so it does not split into paths")
        return amounts[:count].tolist(), ending == _COMPLETE, passed.item()

    def path(self, number: int, amount: Number) -> Path:
        """One of the paths that were taken last."""
        arcs = self.steps[self.ends[number] : self.ends[number + 1]]
        return Path(
            amount, list(self.nodes.named(self.head[arcs[:-1]])), self.edge[arcs[1:-1]].tolist()
        )


@kernel
def _take_paths(
    start: Ints,
    tail: Ints,
    head: Ints,
    sources: Ints,
    is_sink: Bools,
    left: Numbers,
    floor: Number,
    cursor: Ints,
    trail: Ints,
    amounts: Numbers,
    ends: Ints,
    steps: Ints,
    passed: Numbers,
) -> tuple[int, int]:
    """Cursors only advance, past thin arcs and dead ends. `passed` gets the largest thin arc."""
    count = 0
    for source in sources:
        node, depth = source, 0
        while depth > 0 or cursor[source] < start[source + 1]:
            arc = cursor[node]
            if is_sink[node] and depth > 0:
                if ends[count] + depth > len(steps):
                    return count, _FULL
                amount = left[trail[0]]
                for k in range(depth):
                    amount = min(amount, left[trail[k]])
                for k in range(depth):
                    left[trail[k]] -= amount
                    steps[ends[count] + k] = trail[k]
                amounts[count], ends[count + 1] = amount, ends[count] + depth
                node, depth, count = source, 0, count + 1
            elif arc == start[node + 1]:
                depth -= 1
                node = tail[trail[depth]]
                cursor[node] += 1
            elif left[arc] < floor:
                passed[0] = max(passed[0], left[arc])
                cursor[node] += 1
            elif depth == len(trail):
                return count, _CYCLE
            else:
                trail[depth] = arc
                node, depth = head[arc], depth + 1
    return count, _COMPLETE
