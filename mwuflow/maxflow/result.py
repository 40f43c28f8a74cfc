"""What a solve returns: two bounds on the maximum flow, each with its proof."""

from collections.abc import Callable, Hashable, Iterator
from dataclasses import dataclass
from functools import cached_property
from typing import TYPE_CHECKING, Any, Literal, NamedTuple

import numpy as np

from mwuflow.arrays import Bools, Ints, Number, Numbers
from mwuflow.network.network import Network
from mwuflow.network.numbers import join, relative_gap
from mwuflow.watch import Progress, StopReason

if TYPE_CHECKING:
    from mwuflow.maxflow.paths import Path

Stage = Literal["presolve", "boosting", "crossover"]


class Boosted(NamedTuple):
    """How far Hedge got by itself."""

    value: Number
    upper_bound: Number
    rounds: int

    @property
    def gap(self) -> float:
        return relative_gap(self.value, self.upper_bound)


class _Recovered:
    """A field that may be given as a function, which is called when the field is first read."""

    def __set__(self, result: Any, flow: Numbers | Callable[[], Numbers]) -> None:
        vars(result)["flow"] = flow

    def __get__(self, result: Any, owner: type) -> Numbers:
        if result is None:
            return self  # type: ignore[return-value]
        if callable(flow := vars(result)["flow"]):
            vars(result)["flow"] = flow = flow()
        return flow


class CutEdge(NamedTuple):
    """An edge across the cut, turned so that its tail is on the source side."""

    edge: int  # its place in the input
    tail: Hashable
    head: Hashable
    capacity: Number


class CutNode(NamedTuple):
    node: int
    name: Hashable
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
    finished_exactly: bool = False  # boosting stalled, and the crossover took over
    node_in_cut: Bools | None = None  # for each node, where nodes have capacities
    history: tuple[Progress, ...] = ()  # Hedge's bounds after each round
    solved_by: Stage | None = None  # the stage whose flow this is; None in files from 0.1
    boosted: Boosted | None = None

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
        edges, forward, capacity = crossing(network, self.source_side, self.node_in_cut)
        tails = np.where(forward, network.tail[edges], network.head[edges]).tolist()
        heads = np.where(forward, network.head[edges], network.tail[edges]).tolist()
        rows = zip(edges.tolist(), tails, heads, _plain(network, capacity), strict=True)
        return [CutEdge(e, names[u], names[v], amount) for e, u, v, amount in rows]

    @property
    def cut_edges(self) -> list[tuple[Hashable, Hashable]]:
        """The cut as (tail, head) pairs of node names, with the tail on the source side."""
        return [(edge.tail, edge.head) for edge in self.cut]

    @cached_property
    def node_cut(self) -> list[CutNode]:
        """The nodes whose own capacity is part of the cut."""
        limits = self.network.node_capacity
        if self.node_in_cut is None or limits is None:
            return []
        nodes = np.flatnonzero(self.node_in_cut)
        rows = nodes.tolist(), self.network.nodes.named(nodes), _plain(self.network, limits[nodes])
        return list(map(CutNode, *rows))

    @property
    def cut_nodes(self) -> list[Hashable]:
        return [node.name for node in self.node_cut]

    def paths(self) -> "Iterator[Path]":
        """The flow as paths from a source to a sink, largest first, found as they are asked for."""
        from mwuflow.maxflow.paths import paths

        return paths(self)

    def flow_dict(self) -> dict[Hashable, dict[Hashable, Number]]:
        """The flow in the shape that networkx gives it: `flow[u][v]`."""
        from mwuflow.maxflow.flow_dict import flow_dict

        return flow_dict(self)

    def __getstate__(self) -> dict[str, Any]:
        return vars(self) | {"flow": self.flow}

    def __repr__(self) -> str:
        ending = f", stopped={self.stopped!r}" if self.stopped else ""
        return (
            f"FlowResult(value={self.value}, upper_bound={self.upper_bound}, "
            f"gap={self.gap:.3g}, rounds={self.rounds}, solved_by={self.solved_by!r}{ending})"
        )


FlowResult.flow = _Recovered()  # type: ignore[assignment]


def _plain(network: Network, amounts: Numbers) -> list[Number]:
    """Integers that share an array with inf are held as floats, and come out as integers."""
    whole = network.integral and amounts.dtype.kind == "f" and np.isfinite(amounts).all()
    return (amounts.astype(np.int64) if whole else amounts).tolist()


def cut_amounts(network: Network, source_side: Bools, node_in_cut: Bools | None) -> Numbers:
    """The capacities of a cut's edges and nodes."""
    amounts = crossing(network, source_side, node_in_cut)[2]
    if node_in_cut is not None and network.node_capacity is not None:
        amounts = join([amounts, network.node_capacity[node_in_cut]])
    return amounts


def crossing(
    network: Network, source_side: Bools, node_in_cut: Bools | None = None
) -> tuple[Ints, Bools, Numbers]:
    """The edges that a cut severs, whether each crosses from tail to head, and its capacity.

    An edge at a node in the cut goes with that node, and is not counted.
    """
    from_source = source_side[network.tail]
    edges = np.flatnonzero(from_source != source_side[network.head])
    forward = from_source[edges]
    capacity = np.where(forward, network.capacity[edges], network.reverse_capacity[edges])
    used = capacity > 0
    if node_in_cut is not None:
        used &= ~(node_in_cut[network.tail[edges]] | node_in_cut[network.head[edges]])
    return edges[used], forward[used], capacity[used]
