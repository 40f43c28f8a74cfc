"""A network as the graph of darts that paths follow, and the capacities that they compete for.

Dart 2e runs along edge e, and 2e + 1 against it. Each dart uses a *lane*: its own, or lane 2e if
the edge is undirected and both directions share it. Darts join *places*. A node is one place,
unless it is a zone, whose ways in and out do not meet, or has a capacity. Then two more darts after
those of the edges share its lane: one for paths that arrive, and one for paths that start there.
"""

import math
from typing import NamedTuple

import numpy as np

from mwuflow.arrays import Floats, Ints
from mwuflow.errors import InputError
from mwuflow.network.editing import with_added
from mwuflow.network.network import Network


class Lanes(NamedTuple):
    capacity: Floats  # of each lane; 0 for one that is closed or not in use
    of_dart: Ints
    tail: Ints  # the places of each dart, like head
    head: Ints
    start: Ints  # for each node: the place where its paths start, and where they end
    end: Ints
    node: Ints  # of each place
    open_darts: Ints

    @property
    def limited(self) -> Ints:
        """The open lanes that can fill up."""
        used = np.bincount(self.of_dart[self.open_darts], minlength=len(self.capacity))
        return np.flatnonzero((used > 0) & (self.capacity < math.inf))

    def without(self, edges: Ints) -> "Lanes":
        capacity = self.capacity.copy()
        capacity.reshape(-1, 2)[edges] = 0
        darts = self.open_darts[~np.isin(self.open_darts >> 1, edges)]
        return self._replace(capacity=capacity, open_darts=darts)


def lanes(network: Network, duplex: bool, layout: Network | None = None) -> Lanes:
    """With `duplex`, each direction of an undirected edge has the whole capacity to itself.

    Darts are open, and share lanes, as in `layout`: by default the network itself.
    """
    network.refuse_terms("concurrent flow", node_capacities=False)
    n, capacity = network.node_count, _floats(network.capacity, network.reverse_capacity)
    ways = capacity if layout is None else _floats(layout.capacity, layout.reverse_capacity)
    limit = np.full(n, math.inf) if network.node_capacity is None else network.node_capacity
    held, zone = limit != math.inf, np.zeros(n, bool) if network.zones is None else network.zones
    own, inner = np.arange(n), _floats(limit[held], limit[held])
    shared = np.r_[(ways[:, 0] == ways[:, 1]) & (not duplex), np.ones(len(inner), bool)]
    capacity, ways = np.r_[capacity, inner], np.r_[ways, inner]
    capacity[shared, 1] = 0
    of_dart = np.arange(capacity.size)
    of_dart[1::2] -= shared

    node = [own]

    def copied(nodes: np.ndarray, others: Ints) -> Ints:
        node.append(own[nodes])
        return np.where(nodes, sum(map(len, node[:-1])) + nodes.cumsum() - 1, others)

    exit_ = copied(held | zone, own)
    start = copied(held & zone, np.where(zone, exit_, own))
    end = copied(held & zone, np.where(zone, own, exit_))
    ends = np.stack([network.tail, network.head], axis=1)
    tail = np.r_[exit_[ends], np.c_[own, start][held]].astype(np.int32).ravel()
    head = np.r_[ends[:, ::-1], np.c_[end, exit_][held]].astype(np.int32).ravel()
    is_open = ways.ravel() > 0
    is_open[: ends.size] &= np.repeat(network.tail != network.head, 2)
    places = start, end, np.concatenate(node)
    return Lanes(capacity.ravel(), of_dart, tail, head, *places, np.flatnonzero(is_open))


def buildable_lanes(network: Network, duplex: bool = False) -> Lanes:
    """With every direction open that an upgrade could give capacity to."""
    return lanes(network, duplex, with_added(network, np.ones(network.edge_count, int)))


def _floats(along: np.ndarray, against: np.ndarray) -> Floats:
    try:
        return np.stack([along, against], axis=1).astype(float)
    except OverflowError:
        raise InputError("this works in floating point: scale the capacities down") from None
