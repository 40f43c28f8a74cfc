"""A network with its terminals, in the plain form that solvers see, and the way back.

A node with a capacity becomes two, an entrance and an exit, joined by an arc of that capacity.
Edges arrive at entrances and leave from exits, so a two-way edge at such a node becomes two arcs.
Otherwise two opposite arcs become one two-way edge, which halves the work on such graphs.
"""

import math
from dataclasses import dataclass

import numpy as np

from mwuflow.arrays import Bools, Ints, Numbers
from mwuflow.network.network import Network
from mwuflow.network.numbers import join


@dataclass(frozen=True, eq=False)
class Problem:
    """Edge e carries any amount in [-back[e], cap[e]] from tail[e] to head[e]."""

    node_count: int
    tail: Ints
    head: Ints
    cap: Numbers
    back: Numbers
    sources: Ints
    sinks: Ints
    integral: bool


class Reduction:
    """The problem's edges are the network's, then second arcs, then the arcs through nodes."""

    def __init__(
        self, network: Network, sources: Ints, sinks: Ints, pair_arcs: bool = False
    ) -> None:
        self.network, self.sources, self.sinks = network, sources, sinks
        n, limits = network.node_count, network.node_capacity
        tail, head = network.tail, network.head
        cap, back = network.capacity, network.reverse_capacity
        none_yet: Ints = np.empty(0, np.intp)
        self._split = self._doubled = self._kept = self._opposite = none_yet
        if limits is not None:
            self._split = split = np.flatnonzero(limits != math.inf)
            exit_of = np.arange(n, dtype=np.int32)
            exit_of[split] = n + np.arange(len(split))
            at_split = (exit_of[tail] >= n) | (exit_of[head] >= n)
            self._doubled = doubled = np.flatnonzero(at_split & (back > 0))
            tail, head = (
                np.concatenate([exit_of[tail], exit_of[head[doubled]], split], dtype=np.int32),
                np.concatenate([head, tail[doubled], exit_of[split]]),
            )
            none = np.zeros(len(doubled) + len(split), np.int64)
            amounts = [cap, back[doubled], limits[split], np.where(at_split, 0, back), none]
            cap, back = np.split(join(amounts), 2)
            n, sinks = n + len(split), exit_of[sinks]
        elif pair_arcs and network.directed is True and network.reverse_column is None:
            self._kept, self._opposite = _opposite_arcs(tail, head)
            cap, back = cap.copy(), back.copy()
            back[self._kept], cap[self._opposite] = cap[self._opposite], 0
        self.problem = Problem(n, tail, head, cap, back, sources, sinks, network.integral)

    def edge_flow(self, flow: Numbers) -> Numbers:
        """The problem's flow on the network's edges."""
        m = self.network.edge_count
        flow[self._doubled] -= flow[m : m + len(self._doubled)]
        against = flow[self._kept] < 0
        flow[self._opposite[against]] = -flow[self._kept[against]]
        flow[self._kept[against]] = 0
        return flow[:m]

    def cut(self, side: Bools) -> tuple[Bools, Bools | None]:
        """The network's source side, and the nodes that are cut between entrance and exit."""
        n = self.network.node_count
        if self.network.node_capacity is None:
            return side, None
        in_cut = np.zeros(n, bool)
        in_cut[self._split] = side[self._split] & ~side[n:]
        side = side[:n].copy()
        side[self.sinks] = False
        return side, in_cut

    def path_nodes(self, darts: list[int]) -> list[int]:
        """The network's nodes along a path of the problem's darts, through no split node."""
        ends = self.problem.tail, self.problem.head
        steps = [(ends[dart & 1][dart >> 1], ends[~dart & 1][dart >> 1]) for dart in darts]
        return [int(steps[0][0]), *(int(head) for _, head in steps)]


def _opposite_arcs(tail: Ints, head: Ints) -> tuple[Ints, Ints]:
    """Pairs of arcs that join the same nodes in opposite directions. No arc is in two pairs."""
    keys = (
        np.minimum(tail, head).astype(np.int64) << 32 | np.maximum(tail, head) << 1 | (tail > head)
    )
    order = np.argsort(keys, kind="stable")
    keys = keys[order]
    first = np.flatnonzero(keys[:-1] ^ keys[1:] == 1)
    return order[first], order[first + 1]
