"""The upper bound: the smallest cut seen so far, and sweeps that look for smaller ones."""

import numpy as np

from mwuflow.arrays import Bools, Floats, Ints, Number
from mwuflow.bounds.scaling import Scaled
from mwuflow.compiled.kernel import kernel, span
from mwuflow.layout.graph import BlockGraph
from mwuflow.network.numbers import total

LEVELS = 4096


class BestCut:
    """Starts as the smaller of the two cuts around the terminals."""

    def __init__(self, graph: BlockGraph) -> None:
        self.graph = graph
        sources = np.zeros(graph.node_count, bool)
        sources[graph.blocks.sources] = True
        self._best = self._measured(sources)
        self.offer(sources | graph.inner)

    @property
    def capacity(self) -> Number:
        return self._best[0]

    @property
    def side(self) -> Bools:
        return self._best[1]

    @property
    def darts(self) -> Ints:
        return self._best[2]

    def offer(self, side: Bools) -> None:
        if not np.array_equal(side, self.side) and (cut := self._measured(side))[0] < self.capacity:
            self._best = cut  # in one step, so that Ctrl-C cannot part a cut from its capacity

    def adopt(self, side: Bools) -> None:
        """Take a cut that is known to be better, even where rounded sums cannot show it."""
        self._best = self._measured(side)

    def _measured(self, side: Bools) -> tuple[Number, Bools, Ints]:
        """Summed from the problem's own numbers, so it is a true upper bound."""
        darts = self.graph.crossing(side)
        return total(self.graph.capacities(darts), self.graph.problem.integral), side, darts

    def sweep_potentials(self, scaled: Scaled, potential: Floats) -> None:
        """Try the level sets of potentials that are 1 at the source and 0 at the sink."""
        levels = min(LEVELS, 4 * self.graph.node_count)
        level = np.empty(len(potential), np.uint32)
        self.graph.blocks.over_nodes(_to_levels, potential, levels, level)
        level[self.graph.blocks.sources], level[self.graph.blocks.sinks] = levels, 0
        self._sweep(scaled, level, levels)

    def sweep_order(self, scaled: Scaled, order: Ints, from_source: bool) -> None:
        """Try each prefix of `order` as the side of the terminal that it was searched from."""
        levels = len(order) + 1
        level = np.zeros(self.graph.node_count, np.uint32)
        level[order] = np.arange(len(order), 0, -1, dtype=np.uint32)
        level[self.graph.blocks.sources if from_source else self.graph.blocks.sinks] = levels
        self._sweep(scaled, level if from_source else levels - level, levels)

    def _sweep(self, scaled: Scaled, level: Ints, levels: int) -> None:
        """The running sum only chooses the cut: it can cancel, so `offer` sums the cut anew."""
        graph = self.graph

        def changes(first: int, end: int) -> Floats:
            change = np.zeros(levels + 1)
            _add_changes(first, end, graph.tail, graph.head, scaled.cap, scaled.back, level, change)
            return change

        capacities = np.cumsum(sum(graph.blocks.over_edges(changes)))[:-1]
        best = int(capacities.argmin())
        if capacities[best] < scaled.units(self.capacity) * (1 + 1e-6):
            self.offer(level > best)


@kernel
def _to_levels(first: int, end: int, potential: Floats, levels: int, level: Ints) -> None:
    for u in span(first, end):
        level[u] = int(min(potential[u], 1.0) * levels) if potential[u] > 0 else 0


@kernel
def _add_changes(
    first: int,
    end: int,
    tail: Ints,
    head: Ints,
    cap: Floats,
    back: Floats,
    level: Ints,
    change: Floats,
) -> None:
    """An edge is in every cut between the levels of its ends."""
    for e in span(first, end):
        a, b = level[tail[e]], level[head[e]]
        if a != b:
            amount = cap[e] if a > b else back[e]
            change[min(a, b)] += amount
            change[max(a, b)] -= amount
