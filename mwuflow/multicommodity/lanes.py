"""Edges as capacities that many demands compete for.

Dart 2e runs along edge e, and 2e + 1 against it. Each dart uses a *lane*: its own, or lane 2e if
the edge is undirected and both directions share it.
"""

from typing import NamedTuple

import numpy as np

from mwuflow.arrays import Floats, Ints
from mwuflow.errors import InputError
from mwuflow.network.network import Network


class Lanes(NamedTuple):
    capacity: Floats  # of each lane; 0 for one that is closed or not in use
    of_dart: Ints
    tail: Ints  # of each dart, like head
    head: Ints

    @property
    def open_darts(self) -> Ints:
        return np.flatnonzero((self.capacity[self.of_dart] > 0) & (self.tail != self.head))


def lanes(network: Network, duplex: bool) -> Lanes:
    """With `duplex`, each direction of an undirected edge has the whole capacity to itself."""
    if network.node_capacity is not None:
        raise InputError("concurrent flow has no node capacities: put each on an edge of its own")
    if network.forces_flow:
        raise InputError("concurrent flow does not take lower bounds", network.file)
    try:
        capacity = np.stack([network.capacity, network.reverse_capacity], axis=1).astype(float)
    except OverflowError:
        raise InputError(
            "concurrent flow works in floating point: scale the capacities down"
        ) from None
    shared = (capacity[:, 0] == capacity[:, 1]) & (not duplex)
    capacity[shared, 1] = 0
    of_dart = np.arange(2 * network.edge_count)
    of_dart[1::2] -= shared
    ends = np.stack([network.tail, network.head], axis=1)
    return Lanes(capacity.ravel(), of_dart, ends.ravel(), ends[:, ::-1].ravel())
