"""What a solve returns: two bounds on the maximum flow, each with its proof."""

from collections.abc import Hashable
from dataclasses import dataclass
from functools import cached_property
from typing import Literal, NamedTuple

import numpy as np

from mwuflow.arrays import Bools, Ints, Number, Numbers
from mwuflow.network.network import Network
from mwuflow.network.numbers import relative_gap

StopReason = Literal["time limit", "interrupted", "stalled"]


class CutEdge(NamedTuple):
    """An edge across the cut, turned so that its tail is on the source side."""

    edge: int  # its place in the input
    tail: Hashable
    head: Hashable
    capacity: Number


@dataclass(frozen=True, eq=False, repr=False)
class FlowResult:
    """A feasible flow of `value` and a cut of capacity `upper_bound`: the maximum lies between."""

    network: Network
    sources: tuple[Hashable, ...]
    sinks: tuple[Hashable, ...]
    flow: Numbers  # for each edge, in input order; negative from head to tail
    source_side: Bools  # for each node
    value: Number
    upper_bound: Number
    eps: float  # the gap that was asked for
    rounds: int
    stopped: StopReason | None = None  # why the run ended short of eps

    @property
    def gap(self) -> float:
        return relative_gap(self.value, self.upper_bound)

    @property
    def converged(self) -> bool:
        return self.stopped is None

    @property
    def exact(self) -> bool:
        """Whether the two bounds meet."""
        return self.value == self.upper_bound

    @cached_property
    def cut(self) -> list[CutEdge]:
        """The edges with capacity from the source side to the sink side, in input order."""
        network, names = self.network, self.network.nodes
        edges, forward, capacity = crossing(network, self.source_side)
        tails = np.where(forward, network.tail[edges], network.head[edges]).tolist()
        heads = np.where(forward, network.head[edges], network.tail[edges]).tolist()
        rows = zip(edges.tolist(), tails, heads, capacity.tolist(), strict=True)
        return [CutEdge(e, names[u], names[v], amount) for e, u, v, amount in rows]

    @property
    def cut_edges(self) -> list[tuple[Hashable, Hashable]]:
        """The cut as (tail, head) pairs of node names, with the tail on the source side."""
        return [(edge.tail, edge.head) for edge in self.cut]

    def __repr__(self) -> str:
        ending = f", stopped={self.stopped!r}" if self.stopped else ""
        return (
            f"FlowResult(value={self.value}, upper_bound={self.upper_bound}, "
            f"gap={self.gap:.3g}, rounds={self.rounds}{ending})"
        )


def crossing(network: Network, source_side: Bools) -> tuple[Ints, Bools, Numbers]:
    """The edges that a cut severs, whether each crosses from tail to head, and its capacity."""
    from_source = source_side[network.tail]
    edges = np.flatnonzero(from_source != source_side[network.head])
    forward = from_source[edges]
    capacity = np.where(forward, network.capacity[edges], network.reverse_capacity[edges])
    used = capacity > 0
    return edges[used], forward[used], capacity[used]


class Progress(NamedTuple):
    """The best bounds after a round, as the callback of a solve sees them."""

    rounds: int
    value: Number
    upper_bound: Number
    seconds: float

    @property
    def gap(self) -> float:
        return relative_gap(self.value, self.upper_bound)


class Interrupted(KeyboardInterrupt):
    """Ctrl-C during a solve. `result` is the best certified answer so far."""

    def __init__(self, result: FlowResult) -> None:
        super().__init__(result)
        self.result = result
