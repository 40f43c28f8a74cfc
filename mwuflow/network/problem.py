"""A network with its terminals, in the plain form that solvers see, and the way back.

A node with a capacity becomes two, an entrance and an exit, joined by an arc of that capacity.
Edges arrive at entrances and leave from exits, so a two-way edge at such a node becomes two arcs.
Otherwise two opposite arcs become one two-way edge, which halves the work on such graphs.
"""

import math
from typing import Any, NamedTuple

import numpy as np

from mwuflow.arrays import Bools, Ints, Numbers, frozen
from mwuflow.network.adjacency import opposite_arcs
from mwuflow.network.network import Network
from mwuflow.network.numbers import is_whole, join, narrowed, net_sums

_SAMPLE = 1009
_NO_EDGES: Ints = np.empty(0, np.int32)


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

    @property
    def graph(self) -> tuple[int, Ints, Ints]:
        return self.node_count, self.tail, self.head

    def sample(self) -> list[Numbers]:
        """The same of about a thousand edges."""
        return [column[:: len(column) // _SAMPLE | 1] for column in self.edges]

    def places(self) -> Ints:
        """Each node's own number, but one new number for all sources and the next for all sinks."""
        place = np.arange(self.node_count, dtype=np.uint32)
        place[self.sources], place[self.sinks] = self.node_count, self.node_count + 1
        return place


class Reduction:
    """The problem's edges are the network's, then second arcs, then the arcs through nodes, then
    arcs from one more source to each supply, and from each demand to one more sink."""

    def __init__(
        self,
        network: Network,
        sources: Ints,
        sinks: Ints,
        supply: Numbers | None = None,
        demand: Numbers | None = None,
        pair_arcs: bool = False,
    ) -> None:
        self._network, self._sinks = network, sinks
        self._split = self._doubled = self._kept = self._opposite = self._takers = _NO_EDGES
        self._exit_of: Ints | None = None
        ends = network.tail.view(np.uint32), network.head.view(np.uint32)
        limits, n = (network.capacity, network.reverse_capacity), network.node_count
        problem = Problem(*ends, *limits, n, sources, sinks, network.integral)
        if network.node_capacity is not None:
            problem = self._split_nodes(problem, network.node_capacity)
        elif pair_arcs and network.directed is True and _has_opposites(network):
            self._kept, self._opposite = opposite_arcs(n, *ends)
            cap, back = problem.cap.copy(), problem.back.copy()
            back[self._kept], cap[self._opposite] = cap[self._opposite], 0
            problem = problem._replace(cap=frozen(cap), back=frozen(back))
        if supply is not None or demand is not None:
            problem = self._tie_amounts(problem, supply, demand)
        if network.lower is not None and not problem.integral:
            problem = problem._replace(
                cap=problem.cap.astype(float), back=problem.back.astype(float)
            )
        self.problem = problem

    def _split_nodes(self, problem: Problem, limits: Numbers) -> Problem:
        (tail, head, _, back), n = problem.edges, problem.node_count
        self._split = split = np.flatnonzero(limits != math.inf)
        self._exit_of = exit_of = np.arange(n)
        exit_of[split] = n + np.arange(len(split))
        at_split = (exit_of[tail] >= n) | (exit_of[head] >= n)
        self._doubled = doubled = np.flatnonzero(at_split & (back > 0))
        problem = problem._replace(
            tail=exit_of[tail],
            back=np.where(at_split, 0, back),
            node_count=n + len(split),
            sinks=exit_of[problem.sinks],
        )
        second = exit_of[head[doubled]], tail[doubled], back[doubled]
        return _with_arcs(problem, second, (split, exit_of[split], limits[split]))

    def _tie_amounts(self, problem: Problem, *amounts: Numbers | None) -> Problem:
        n, (supply, demand) = problem.node_count, (_NO_EDGES if x is None else x for x in amounts)
        givers, self._takers = (narrowed(np.flatnonzero(x)) for x in (supply, demand))
        problem = problem._replace(
            node_count=n + 2,
            sources=np.append(problem.sources, n),
            sinks=np.append(problem.sinks, n + 1),
            integral=problem.integral and is_whole(supply) and is_whole(demand),
        )
        out = (
            self._exits(self._takers),
            np.broadcast_to(n + 1, len(self._takers)),
            demand[self._takers],
        )
        return _with_arcs(problem, (np.broadcast_to(n, len(givers)), givers, supply[givers]), out)

    def _exits(self, nodes: Ints) -> Ints:
        return nodes if self._exit_of is None else self._exit_of[nodes]

    def on_edges(self, column: Numbers) -> Numbers:
        """A number for each of the network's edges, on the problem's: 0 on those that are new."""
        rest = np.zeros(len(self.problem.tail) - len(column) - len(self._doubled), column.dtype)
        return np.concatenate([column, column[self._doubled], rest])

    def at_nodes(self, ends: Any) -> tuple[Ints, Ints, Numbers | None, Numbers | None]:
        """Sources, sinks, supply and demand on the problem's nodes."""
        sources, sinks, supply, demand = ends
        if self._exit_of is not None and supply is not None:
            supply = np.r_[supply, np.zeros_like(supply[self._split])]
        if self._exit_of is not None and demand is not None:
            demand = np.r_[demand, demand[self._split]]
            demand[self._split] = 0
        return sources, self._exits(sinks), supply, demand

    def problem_flow(self, flow: Numbers, passed: Numbers) -> Numbers:
        """The way back from `edge_flow`, given what passes each node."""
        second = np.maximum(0 - flow[self._doubled], 0)
        whole = np.concatenate([flow, second, passed[self._split]])
        whole[self._doubled] += second
        return whole

    def arcs_of(self, edges: Ints) -> Ints:
        """The problem's edges that stand for these of the network's."""
        if not len(self._doubled):
            return edges
        places = np.searchsorted(self._doubled, edges).clip(max=len(self._doubled) - 1)
        return np.r_[edges, self._network.edge_count + places[self._doubled[places] == edges]]

    def edge_flow(self, flow: Numbers) -> Numbers:
        """The problem's flow on the network's edges."""
        m = self._network.edge_count
        if len(self._doubled):
            flow = flow.copy()
            flow[self._doubled] -= flow[m : m + len(self._doubled)]
        if len(self._kept):
            flow, net = flow.copy(), flow[self._kept]
            flow[self._kept], flow[self._opposite] = np.maximum(net, 0), np.maximum(0 - net, 0)
        return flow[:m]

    def edge_weights(self, weights: Numbers, flow: Numbers) -> Numbers:
        """Likewise. Of two opposite arcs, the one that the flow takes gets their weight."""
        m, kept = self._network.edge_count, self._kept
        own, backwards = weights[:m].copy(), flow[kept] < 0
        own[self._doubled] += weights[m : m + len(self._doubled)]
        own[kept], own[self._opposite] = own[kept] * ~backwards, own[kept] * backwards
        return own

    def delivery(self, flow: Numbers) -> Numbers:
        """What each of the network's nodes takes out of the problem's flow."""
        problem, taken = self.problem, np.zeros(self._network.node_count, flow.dtype)
        taken[self._takers] = flow[len(flow) - len(self._takers) :]
        if len(self._sinks):
            inflow = net_sums(flow, problem.node_count, problem.head, problem.tail)
            taken[self._sinks] += inflow[self._exits(self._sinks)]
        return taken

    def node_prices(self, price: Numbers) -> tuple[Numbers, Numbers | None]:
        """The price at each entrance, and the toll from there to the exit."""
        entrance = frozen(price[: self._network.node_count])
        if self._exit_of is None:
            return entrance, None
        return entrance, frozen(price[self._exit_of] - entrance)

    def network_nodes(self, nodes: Ints) -> Ints:
        own = np.r_[np.arange(self._network.node_count), self._split]
        return np.unique(own[nodes[nodes < len(own)]])

    def problem_side(self, side: Bools, in_cut: Bools | None) -> Bools:
        """The way back from `cut`."""
        if in_cut is None:
            return side
        return np.r_[side | in_cut, (side & ~in_cut)[self._split]]

    def cut(self, side: Bools) -> tuple[Bools, Bools | None]:
        """The network's source side, and the nodes that are cut between entrance and exit."""
        near = side[: self._network.node_count]
        if self._exit_of is None:
            return near, None
        in_cut, near = near & ~side[self._exit_of], near.copy()
        near[self._sinks] = False
        return near, in_cut


def _with_arcs(problem: Problem, *arcs: tuple[Ints, Ints, Numbers]) -> Problem:
    tails, heads, caps = zip(problem[:3], *arcs, strict=True)
    tail, head = (np.concatenate(x, dtype=np.uint32, casting="unsafe") for x in (tails, heads))
    none = np.zeros(len(tail) - len(problem.tail), np.int32)
    cap, back = np.split(join(list(map(narrowed, [*caps, problem.back, none]))), 2)
    return Problem._make([*map(frozen, (tail, head, cap, back)), *problem[4:]])


def _has_opposites(network: Network) -> bool:
    """Whether the graph is all arcs and, to judge by a sample, pairing them is worth its cost."""
    if network.reverse_column is not None:
        return False
    tail, head, step = network.tail, network.head, network.edge_count // _SAMPLE | 1
    came_from = np.full(network.node_count, -1, np.int32)
    came_from[head[::step]] = tail[::step]
    return bool(8 * np.count_nonzero(came_from[tail] == head) >= np.count_nonzero(came_from >= 0))
