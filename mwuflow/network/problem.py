"""A network with its terminals, in the plain form that solvers see, and the way back.

A node with a capacity becomes two, an entrance and an exit, joined by an arc of that capacity.
Edges arrive at entrances and leave from exits, so a two-way edge at such a node becomes two arcs.
Otherwise two opposite arcs become one two-way edge, which halves the work on such graphs.
"""

import math
from typing import NamedTuple

import numpy as np

from mwuflow.arrays import Bools, Ints, Numbers, frozen
from mwuflow.network.adjacency import opposite_arcs
from mwuflow.network.network import Network
from mwuflow.network.numbers import join

_SAMPLE = 1009
_NO_EDGES: Ints = np.empty(0, np.intp)


class Problem(NamedTuple):
    """Edge e carries any amount in [-back[e], cap[e]] from tail[e] to head[e].

    The four arrays are read-only and the ends unsigned, so that each kernel is compiled once.
    """

    tail: Ints
    head: Ints
    cap: Numbers
    back: Numbers
    node_count: int
    sources: Ints
    sinks: Ints
    integral: bool

    @property
    def edges(self) -> tuple[Ints, Ints, Numbers, Numbers]:
        return self[:4]

    def sample(self) -> list[Numbers]:
        """The same of about a thousand edges."""
        return [column[:: len(column) // _SAMPLE | 1] for column in self.edges]

    def places(self) -> Ints:
        """Each node's own number, but one new number for all sources and the next for all sinks."""
        place = np.arange(self.node_count, dtype=np.uint32)
        place[self.sources], place[self.sinks] = self.node_count, self.node_count + 1
        return place


class Reduction:
    """The problem's edges are the network's, then second arcs, then the arcs through nodes."""

    def __init__(
        self, network: Network, sources: Ints, sinks: Ints, pair_arcs: bool = False
    ) -> None:
        self._network, self._sinks = network, sinks
        n, limits = network.node_count, network.node_capacity
        tail, head = network.tail, network.head
        cap, back = network.capacity, network.reverse_capacity
        self._split = self._doubled = self._kept = self._opposite = _NO_EDGES
        if limits is not None:
            self._split = split = np.flatnonzero(limits != math.inf)
            exit_of = np.arange(n, dtype=np.int32)
            exit_of[split] = n + np.arange(len(split))
            at_split = (exit_of[tail] >= n) | (exit_of[head] >= n)
            self._doubled = doubled = np.flatnonzero(at_split & (back > 0))
            tail, head = (
                frozen(np.r_[exit_of[tail], exit_of[head[doubled]], split].astype(np.int32)),
                frozen(np.r_[head, tail[doubled], exit_of[split]]),
            )
            none = np.zeros(len(doubled) + len(split), np.int64)
            amounts = [cap, back[doubled], limits[split], np.where(at_split, 0, back), none]
            cap, back = np.split(frozen(join(amounts)), 2)
            n, sinks = n + len(split), exit_of[sinks]
        elif pair_arcs and network.directed is True and _has_opposites(network):
            self._kept, self._opposite = opposite_arcs(n, tail, head)
            cap, back = cap.copy(), back.copy()
            back[self._kept], cap[self._opposite] = cap[self._opposite], 0
            cap, back = frozen(cap), frozen(back)
        ends = tail.view(np.uint32), head.view(np.uint32)
        self.problem = Problem(*ends, cap, back, n, sources, sinks, network.integral)

    def edge_flow(self, flow: Numbers) -> Numbers:
        """The problem's flow on the network's edges."""
        m = self._network.edge_count
        if len(self._doubled):
            flow[self._doubled] -= flow[m : m + len(self._doubled)]
        if len(self._kept):
            net = flow[self._kept]
            flow[self._kept], flow[self._opposite] = np.maximum(net, 0), np.maximum(0 - net, 0)
        return flow[:m]

    def cut(self, side: Bools) -> tuple[Bools, Bools | None]:
        """The network's source side, and the nodes that are cut between entrance and exit."""
        n = self._network.node_count
        if self._network.node_capacity is None:
            return side, None
        in_cut = np.zeros(n, bool)
        in_cut[self._split] = side[self._split] & ~side[n:]
        side = side[:n].copy()
        side[self._sinks] = False
        return side, in_cut


def _has_opposites(network: Network) -> bool:
    """Whether the graph is all arcs and, to judge by a sample, pairing them is worth its cost."""
    if network.reverse_column is not None:
        return False
    tail, head, step = network.tail, network.head, network.edge_count // _SAMPLE | 1
    came_from = np.full(network.node_count, -1, np.int32)
    came_from[head[::step]] = tail[::step]
    return bool(8 * np.count_nonzero(came_from[tail] == head) >= np.count_nonzero(came_from >= 0))
