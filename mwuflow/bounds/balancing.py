"""The lower bound: from any flow within the capacities, however unbalanced.

What reaches the sink, less all that inner nodes send without receiving it, is at most the maximum
flow. Most imbalance is local noise, and cancels when it is pushed along a forest of roomy edges.
Flows are rounded to a fine binary grid first, so this arithmetic is exact.
"""

import numpy as np

from mwuflow.arrays import Floats, Ints, Number
from mwuflow.bounds.cuts import BestCut
from mwuflow.bounds.scaling import Scaled
from mwuflow.compiled.kernel import kernel, span, subroutine
from mwuflow.layout.graph import BlockGraph
from mwuflow.layout.search import Forest, widest_forest, widths
from mwuflow.network.numbers import binary_exponent, from_units, in_units

GRID_BITS = 44  # of the upper bound; the rest of 64 bits are headroom for sums
_WIDEST = 2.0**60  # a rough flow may circulate far more than the upper bound
_ANY = 2**62


class GridFlow:
    """A flow within the capacities in whole units of 2**exponent, and each node's excess."""

    def __init__(self, graph: BlockGraph, scaled: Scaled, rough: Floats, cut: BestCut) -> None:
        """Round a rough flow, and fill the cut: if that is minimum, balancing may close the gap."""
        self.graph, self._scaled, self.side = graph, scaled, cut.side
        self.exponent = max(binary_exponent(cut.capacity) - GRID_BITS, -1074)
        self.flow = np.empty(graph.edge_count, np.int64)
        while True:
            self._limits = scaled.cap, scaled.back, 2.0 ** (scaled.exponent - self.exponent)
            self.excess = np.zeros(graph.node_count, np.int64)
            arrays = graph.tail, graph.head, *self._limits, self.flow, self.excess
            if sum(graph.blocks.over_edges(_round_to_grid, rough, *arrays)) < _ANY / 2:
                break
            self.exponent += 8
        added = _fill(cut.darts, *arrays)
        self.shortfall = added / in_units(cut.capacity, self.exponent)  # before filling

    @property
    def lower_bound(self) -> Number:
        blocks = self.graph.blocks
        units = int(self.excess[blocks.sinks].sum()) + sum(blocks.over_nodes(_deficit, self.excess))
        return from_units(int(units), self.exponent, self.graph.problem.integral)

    def in_units(self, exponent: int) -> Ints:
        """The flow on another grid, to the nearest unit."""
        return np.rint(np.ldexp(self.flow, self.exponent - exponent)).astype(np.int64)

    def balance(self) -> None:
        """On each side of the cut, push imbalance to the terminal through edges with slack."""
        graph, slack = self.graph, self._room(0)
        # An idle edge at a terminal has no slack backwards, but a roomy one is still the way in.
        ends = graph.terminal_darts() >> 1
        room = self._scaled.cap[ends] + self._scaled.back[ends]
        roomy = (self.flow[ends] == 0) & (room >= 2.0 ** (GRID_BITS - 1) / self._limits[2])
        slack[ends[roomy]] = _WIDEST
        width = widths(graph, slack, slack)
        del slack
        sides = (graph.blocks.sources, self.side), (graph.blocks.sinks, ~self.side)
        graph.blocks.both(lambda i: self._push(widest_forest(graph, width, *sides[i]), -_ANY, _ANY))

    def balance_one_way(self, cut: BestCut) -> None:
        """Feed deficits from the source, then drain surpluses to the sink, over one-way room.

        The order of each search suggests cuts too.
        """
        graph, blocks = self.graph, self.graph.blocks
        for way, roots, limits in (1, blocks.sources, (-_ANY, 0)), (-1, blocks.sinks, (0, _ANY)):
            forest = widest_forest(graph, widths(graph, self._room(way), self._room(-way)), roots)
            cut.sweep_order(self._scaled, forest.order, from_source=way > 0)
            self._push(forest, *limits)

    def _room(self, way: int) -> Floats:
        """Each edge's room along it (1), against it (−1), or the less of the two (0)."""
        room = np.empty(self.graph.edge_count, np.float32)
        self.graph.blocks.over_edges(_measure_room, *self._limits, self.flow, way, room)
        return room

    def _push(self, forest: Forest, least: int, most: int) -> None:
        ends = self.graph.tail, self.graph.head
        _push_rootwards(*forest, *ends, *self._limits, least, most, self.flow, self.excess)


@subroutine
def _units(amount: float, factor: float) -> int:
    return int(max(min(np.float64(amount) * factor, _WIDEST), -_WIDEST))


@kernel
def _round_to_grid(
    first: int,
    end: int,
    rough: Floats,
    tail: Ints,
    head: Ints,
    cap: Floats,
    back: Floats,
    factor: float,
    flow: Ints,
    excess: Ints,
) -> float:
    """Returns Σ|flow|, which bounds every sum that balancing can form."""
    size = 0.0
    for e in span(first, end):
        amount = min(rough[e], cap[e]) if rough[e] > -back[e] else -back[e]
        units = _units(amount, factor)
        flow[e] = units
        excess[tail[e]] -= units
        excess[head[e]] += units
        size += abs(units)
    return size


@kernel
def _fill(
    darts: Ints,
    tail: Ints,
    head: Ints,
    cap: Floats,
    back: Floats,
    factor: float,
    flow: Ints,
    excess: Ints,
) -> float:
    """Saturate the darts. Returns the flow that this adds."""
    added = 0.0
    for dart in darts:
        e = dart >> 1
        moved = (-_units(back[e], factor) if dart & 1 else _units(cap[e], factor)) - flow[e]
        flow[e] += moved
        excess[tail[e]] -= moved
        excess[head[e]] += moved
        added += abs(moved)
    return added


@kernel
def _deficit(first: int, end: int, excess: Ints) -> int:
    missing = 0
    for u in range(first, end - 2):
        missing += min(excess[u], 0)
    return missing


@kernel
def _measure_room(
    first: int,
    end: int,
    cap: Floats,
    back: Floats,
    factor: float,
    flow: Ints,
    way: int,
    room: Floats,
) -> None:
    for e in span(first, end):
        along, against = _units(cap[e], factor) - flow[e], _units(back[e], factor) + flow[e]
        if way == 0:  # a full edge is the last resort, but it has room one way
            room[e] = min(along, against) + int(along + against > 0)
        else:
            room[e] = along if way > 0 else against


@kernel
def _push_rootwards(
    order: Ints,
    via: Ints,
    tail: Ints,
    head: Ints,
    cap: Floats,
    back: Floats,
    factor: float,
    least: int,
    most: int,
    flow: Ints,
    excess: Ints,
) -> None:
    """Leaves first, each node hands its excess, within [least, most], to its parent."""
    for i in range(len(order) - 1, -1, -1):
        u = order[i]
        e, sign = via[u] >> 1, 2 * int(via[u] & 1) - 1
        wanted = flow[e] + sign * min(max(excess[u], least), most)
        moved = min(max(wanted, -_units(back[e], factor)), _units(cap[e], factor)) - flow[e]
        flow[e] += moved
        excess[tail[e]] -= moved
        excess[head[e]] += moved
