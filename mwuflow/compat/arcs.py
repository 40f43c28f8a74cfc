"""Arcs in pairs, as residual networks and net-flow matrices hold them."""

from typing import NamedTuple

import numpy as np

from mwuflow.arrays import Ints, Numbers
from mwuflow.network.adjacency import opposite_arcs


class Pairs(NamedTuple):
    """One edge for each pair of nodes that arcs join."""

    tail: Ints
    head: Ints
    dart: Ints  # for each arc: 2e along its edge e, or 2e + 1 against it

    @staticmethod
    def of(nodes: int, tail: Ints, head: Ints) -> "Pairs":
        """No arc may come twice."""
        first, second = opposite_arcs(nodes, tail, head)
        kept = np.ones(len(tail), bool)
        kept[second] = False
        dart = 2 * kept.cumsum() - 2
        dart[second] = dart[first] + 1
        return Pairs(tail[kept], head[kept], dart)

    def both_ways(self, amounts: Numbers) -> tuple[Numbers, Numbers]:
        """The arcs' amounts along each edge and against it; 0 where there is no such arc."""
        darts = np.zeros(2 * len(self.tail), amounts.dtype)
        darts[self.dart] = amounts
        return darts[::2], darts[1::2]

    def on_arcs(self, flow: Numbers) -> Numbers:
        along = flow[self.dart >> 1]
        return np.where(self.dart & 1, 0 - along, along)
