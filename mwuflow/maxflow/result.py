"""What a solve returns: two bounds on the maximum flow, each with its proof."""

from __future__ import annotations

from collections.abc import Hashable, Iterator
from dataclasses import dataclass
from functools import cache, cached_property
from typing import TYPE_CHECKING, Any, Literal, NamedTuple

import numpy as np

from mwuflow.arrays import Bools, Ints, Number, Numbers
from mwuflow.network.ends import Amounts, Ends
from mwuflow.network.network import Network
from mwuflow.network.numbers import dot, join, net_sums, relative_gap
from mwuflow.tabular import EdgeTabular
from mwuflow.watch import Progress, StopReason

if TYPE_CHECKING:
    from mwuflow.maxflow.paths import Path
    from mwuflow.maxflow.ties import Ties

Stage = Literal["presolve", "boosting", "crossover"]
_LATER = "sources", "sinks", "flow", "delivery", "value", "upper_bound", "cost"


class Boosted(NamedTuple):
    """How far Hedge got by itself."""

    value: Number
    upper_bound: Number
    rounds: int

    @property
    def gap(self) -> float:
        return relative_gap(self.value, self.upper_bound)


class _Later:
    """A field that may be given as a function, which is called when the field is first read."""

    def __init__(self, name: str) -> None:
        self._name = name

    def __set__(self, result: Any, value: Any) -> None:
        vars(result)[self._name] = value

    def __get__(self, result: Any, owner: type) -> Any:
        if result is not None and callable(value := vars(result)[self._name]):
            vars(result)[self._name] = value()
        return self if result is None else vars(result)[self._name]


class _CutEdge(NamedTuple):
    edge: int  # its place in the input
    tail: Hashable
    head: Hashable
    capacity: Number


class CutEdge(_CutEdge):
    """An edge across the cut, turned so that its tail is on the source side."""

    _ties: Ties | None = None

    @property
    def helps_alone(self) -> bool | None:
        """Whether more capacity here alone raises the flow; None unless the result is exact."""
        return bool(self._ties.helping_edges[self.edge]) if self._ties else None


class _CutNode(NamedTuple):
    node: int
    name: Hashable
    capacity: Number


class CutNode(_CutNode):
    """A node whose own capacity is part of the cut."""

    _ties: Ties | None = None

    @property
    def helps_alone(self) -> bool | None:
        """As for an edge."""
        return bool(self._ties.helping_nodes[self.node]) if self._ties else None


@dataclass(frozen=True, eq=False, repr=False)
class FlowResult(EdgeTabular):
    """A feasible flow of `value` and a cut of capacity `upper_bound`: the maximum lies between."""

    network: Network
    sources: tuple[Hashable, ...]
    sinks: tuple[Hashable, ...]
    flow: Numbers  # for each edge, in input order; negative from head to tail
    source_side: Bools  # for each node; in the shape of a grid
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
    supply: Numbers | None = None  # the most that each node may give, besides the sources
    demand: Numbers | None = None  # and take, besides the sinks
    delivery: Numbers | None = None  # with either of those, what each node takes
    cost: Number | None = None  # of the flow, if the edges have costs
    prices: Numbers | None = None  # for each node: they prove that no maximum flow is cheaper
    tolls: Numbers | None = None  # what a node with a capacity adds to its price on the way through

    @property
    def side(self) -> Bools:
        """`source_side` in the order of the nodes, whatever their shape."""
        return self.source_side.ravel()

    @property
    def integral(self) -> bool:
        """Whether every capacity, bound and amount is an integer."""
        return self.network.integral and self.ends.integral

    @cached_property
    def delivered(self) -> Amounts:
        """What each sink, and each node with a demand, takes."""
        network, ends, taken = self.network, self.ends, self.delivery
        if taken is None:
            taken = np.zeros_like(self._inflow)
            taken[ends.sinks] = self._inflow[ends.sinks]
        return Amounts(network.nodes, _terminals(ends.sinks, ends.demand), taken)

    @cached_property
    def supplied(self) -> Amounts:
        """What each source, and each node with a supply, gives."""
        ends, given = self.ends, np.zeros_like(self._inflow)
        nodes = _terminals(ends.sources, ends.supply)
        given[nodes] = (self.delivered.array - self._inflow)[nodes]
        if ends.supply is not None and given.dtype.kind == "f":  # a sum's rounding is no amount
            limited = np.setdiff1d(nodes, ends.sources, assume_unique=True)
            amount, limit = np.maximum(given[limited], 0), ends.supply[limited]
            given[limited] = np.where(amount >= limit * (1 - 1e-12), limit, amount)
        return Amounts(self.network.nodes, nodes, given)

    @property
    def passed(self) -> Numbers:
        """For each node, what passes through it, leaves it as a source or enters it as a sink."""
        network, flow = self.network, self.flow
        entering = net_sums(
            np.abs(flow), network.node_count, np.where(flow > 0, network.head, network.tail)
        )
        return entering + np.maximum(self.supplied.array, 0)

    @cached_property
    def ends(self) -> Ends:
        """The terminals by node index, and the amounts."""
        index = self.network.nodes.index
        sources, sinks = (
            np.array(list(map(index, x)), np.intp) for x in (self.sources, self.sinks)
        )
        return Ends(sources, sinks, self.supply, self.demand)

    @cached_property
    def _inflow(self) -> Numbers:
        return net_sums(self.flow, self.network.node_count, self.network.head, self.network.tail)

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
        edges, _, capacity = crossing(self.network, self.side, self.node_in_cut)
        rows = zip(edges.tolist(), self.cut_edges, _plain(self.network, capacity), strict=True)
        return self._with_ties([CutEdge(edge, *ends, amount) for edge, ends, amount in rows])

    @property
    def cut_edges(self) -> list[tuple[Hashable, Hashable]]:
        """The cut as (tail, head) pairs of node names, with the tail on the source side."""
        edges, forward, _ = crossing(network := self.network, self.side, self.node_in_cut)
        ends = network.tail[edges], network.head[edges]
        return list(
            zip(*map(network.nodes.named, np.where(forward, ends, ends[::-1])), strict=True)
        )

    @cached_property
    def node_cut(self) -> list[CutNode]:
        """The nodes whose own capacity is part of the cut."""
        limits = self.network.node_capacity
        if self.node_in_cut is None or limits is None:
            return []
        nodes = np.flatnonzero(self.node_in_cut)
        rows = nodes.tolist(), self.network.nodes.named(nodes), _plain(self.network, limits[nodes])
        return self._with_ties(list(map(CutNode, *rows)))

    @property
    def other_cuts_tie(self) -> bool | None:
        """Whether another set of edges is a minimum cut too; None unless the result is exact."""
        return self.ties.exist if self.ties else None

    @cached_property
    def ties(self) -> Ties | None:
        """It works on a twin, since a result that its cut refers to would not be freed at once."""
        from mwuflow.maxflow.ties import Ties

        fields, twin = vars(self), object.__new__(FlowResult)
        fields.update({name: cache(fields[name]) for name in _LATER if callable(fields[name])})
        vars(twin).update(fields)
        return Ties(twin) if self.exact else None

    def _with_ties(self, parts: list[Any]) -> list[Any]:
        for part in parts:
            part._ties = self.ties
        return parts

    @property
    def cut_nodes(self) -> list[Hashable]:
        return [node.name for node in self.node_cut]

    def paths(self) -> Iterator[Path]:
        """The flow as paths from a source to a sink, largest first, found as they are asked for."""
        from mwuflow.maxflow.paths import paths

        return paths(self)

    def flow_dict(self) -> dict[Hashable, dict[Hashable, Number]]:
        """The flow in the shape that networkx gives it: `flow[u][v]`."""
        from mwuflow.maxflow.flow_dict import flow_dict

        return flow_dict(self)

    def columns(self) -> dict[str, Any]:
        from mwuflow.maxflow.table import whole_table

        return whole_table(self)

    def __getstate__(self) -> dict[str, Any]:
        return vars(self) | {name: getattr(self, name) for name in _LATER}

    def __repr__(self) -> str:
        ending = f", stopped={self.stopped!r}" if self.stopped else ""
        ending = ending if self.cost is None else f", cost={self.cost}{ending}"
        return (
            f"FlowResult(value={self.value}, upper_bound={self.upper_bound}, "
            f"gap={self.gap:.3g}, rounds={self.rounds}, solved_by={self.solved_by!r}{ending})"
        )


for _field in _LATER:
    setattr(FlowResult, _field, _Later(_field))


def _plain(network: Network, amounts: Numbers) -> list[Number]:
    """Integers that share an array with inf are held as floats, and come out as integers."""
    whole = network.integral and amounts.dtype.kind == "f" and np.isfinite(amounts).all()
    return (amounts.astype(np.int64) if whole else amounts).tolist()


def _terminals(unlimited: Ints, amounts: Numbers | None) -> Ints:
    if amounts is None:
        return np.sort(unlimited)
    marks = amounts != 0
    marks[unlimited] = True
    return np.flatnonzero(marks)


def cost_of(network: Network, flow: Numbers) -> Number:
    """Exact for integers. An edge costs the same in both directions."""
    assert network.cost is not None
    return dot(np.abs(flow), network.cost)


def cut_sides(side: Bools, node_in_cut: Bools | None) -> tuple[Bools, Bools]:
    """The nodes on the source side and on the sink side. A node of the cut is on neither."""
    return (side, ~side) if node_in_cut is None else (side & ~node_in_cut, ~side & ~node_in_cut)


def cut_amounts(
    network: Network,
    side: Bools,
    node_in_cut: Bools | None,
    supply: Numbers | None = None,
    demand: Numbers | None = None,
) -> Numbers:
    """What a cut counts: edges, nodes, used-up amounts, and minus the lower bounds coming back."""
    amounts, (near, far) = [crossing(network, side, node_in_cut)[2]], cut_sides(side, node_in_cut)
    if node_in_cut is not None and network.node_capacity is not None:
        amounts.append(network.node_capacity[node_in_cut])
    if network.lower is not None:
        amounts.append(-network.lower[~near[network.tail] & ~far[network.head]])
    ends = (supply, far), (demand, near)
    return join(amounts + [given[lost] for given, lost in ends if given is not None])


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
