"""The lower bound: from any flow within the capacities, however unbalanced.

What reaches the sink, less all that inner nodes send without receiving it, is at most the maximum
flow. Most imbalance is local noise, and cancels when it is pushed along a forest of roomy edges.
Flows are rounded to a fine binary grid first, so this arithmetic is exact.
"""

from typing import NamedTuple

import numpy as np

from mwuflow.arrays import Bools, Floats, Ints
from mwuflow.compiled.kernel import kernel, span, subroutine
from mwuflow.electrical.graph import BlockGraph
from mwuflow.maxflow.boosting.forests import Forest, widest_forest, widths
from mwuflow.maxflow.boosting.scaling import Scaled
from mwuflow.maxflow.bounds import Cut
from mwuflow.network.numbers import binary_exponent, in_units

GRID_BITS = 44  # of the upper bound; the rest of 64 bits are headroom for sums
_WIDEST = 2.0**60  # a rough flow may circulate far more than the upper bound


class _Grid(NamedTuple):
    tail: Ints
    head: Ints
    cap: Floats
    back: Floats
    factor: float  # from the scaled unit to the grid's
    flow: Ints
    excess: Ints


class GridFlow:
    """A flow within the capacities in whole units of 2**exponent, and each node's excess."""

    def __init__(
        self, graph: BlockGraph, scaled: Scaled, rough: Floats, cut: Cut, fill: bool
    ) -> None:
        """Round a rough flow. If the cut that we `fill` is minimum, balancing may close the gap."""
        self.graph, self._scaled, self.side = graph, scaled, graph.marks(cut.side) & fill
        self._upper = cut.capacity
        self.exponent = max(binary_exponent(cut.capacity) - GRID_BITS, -1074)
        self.flow = np.empty(graph.edge_count, np.int64)
        while True:
            limits = scaled.cap, scaled.back, 2.0 ** (scaled.exponent - self.exponent)
            excess = np.zeros(graph.node_count, np.int64)
            self._grid = _Grid(graph.tail, graph.head, *limits, self.flow, excess)
            sums = graph.blocks.over_edges(_round_to_grid, rough, self.side, self._grid)
            if sum(sums) < 2 * _WIDEST:
                break
            self.exponent += 8

    @property
    def guaranteed(self) -> int:
        """The lower bound, in units."""
        return max(0, self._net)

    @property
    def gap(self) -> float:
        """Above 1 while the deficits outweigh what reaches the sink."""
        return 1 - self._net / in_units(self._upper, self.exponent)

    @property
    def _net(self) -> int:
        blocks, excess = self.graph.blocks, self._grid.excess
        return int(excess[blocks.sinks].sum()) + sum(blocks.over_nodes(_deficit, excess))

    def balance(self) -> None:
        """On each side of the cut, push imbalance to the terminal through edges with slack."""
        graph, slack = self.graph, np.empty(self.graph.edge_count, np.float32)
        graph.blocks.over_edges(_measure_slack, self._grid, slack)
        # An idle edge at a terminal has no slack backwards, but a roomy one is still the way in.
        ends = graph.terminal_darts() >> 1
        room = self._scaled.cap[ends] + self._scaled.back[ends]
        roomy = (self.flow[ends] == 0) & (
            room >= np.float64(2 ** (GRID_BITS - 1) / self._grid.factor)
        )
        slack[ends[roomy]] = _WIDEST
        width = widths(graph, slack, slack)
        del slack
        sides = (graph.blocks.sources, self.side), (graph.blocks.sinks, ~self.side)
        graph.blocks.both(
            lambda i: _push_rootwards(widest_forest(graph, width, *sides[i]), self._grid)
        )


@subroutine
def _units(amount: float, factor: float) -> int:
    return int(max(min(np.float64(amount) * factor, _WIDEST), -_WIDEST))


@kernel
def _round_to_grid(first: int, end: int, rough: Floats, side: Bools, grid: _Grid) -> float:
    """Returns Σ|flow|, which bounds every sum that balancing can form."""
    tail, head, cap, back, factor, flow, excess = grid
    size = 0.0
    for e in span(first, end):
        u, v = tail[e], head[e]
        units = _units(min(rough[e], cap[e]) if rough[e] > -back[e] else -back[e], factor)
        if side[u] != side[v]:
            units = _units(cap[e] if side[u] else -back[e], factor)
        flow[e] = units
        excess[u] -= units
        excess[v] += units
        size += abs(units)
    return size


@kernel
def _deficit(first: int, end: int, excess: Ints) -> int:
    missing = 0
    for u in range(first, end - 2):
        missing += min(excess[u], 0)
    return missing


@kernel
def _measure_slack(first: int, end: int, grid: _Grid, slack: Floats) -> None:
    _, _, cap, back, factor, flow, _ = grid
    for e in span(first, end):
        along, against = _units(cap[e], factor) - flow[e], _units(back[e], factor) + flow[e]
        slack[e] = min(along, against) + int(along + against > 0)  # a full edge is the last resort


@kernel
def _push_rootwards(forest: Forest, grid: _Grid) -> None:
    """Leaves first, each node hands its excess to its parent."""
    (order, via), (tail, head, cap, back, factor, flow, excess) = forest, grid
    for i in range(len(order) - 1, -1, -1):
        u = order[i]
        e, sign = via[u] >> 1, 2 * int(via[u] & 1) - 1
        wanted = flow[e] + sign * excess[u]
        moved = min(max(wanted, -_units(back[e], factor)), _units(cap[e], factor)) - flow[e]
        flow[e] += moved
        excess[tail[e]] -= moved
        excess[head[e]] += moved
