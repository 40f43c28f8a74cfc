"""The two outermost minimum cuts. All others lie between them.

The smallest source side is what the sources still reach through the room that a maximum flow
leaves, and the largest is all that does not reach a sink. More capacity on one edge raises the flow
just when the edge is in both cuts.
"""

from functools import cached_property

import numpy as np

from mwuflow.arrays import Bools, Numbers
from mwuflow.maxflow.result import FlowResult, crossing, cut_sides
from mwuflow.network.adjacency import adjacency, breadth_first
from mwuflow.network.problem import Reduction

_DUST = 1e-10  # of an edge's capacity or of the value: in floating point, less room is none

Sides = tuple[Bools, Bools | None]  # the source side, and the nodes in the cut


class Ties:
    """Of an exact result."""

    def __init__(self, result: FlowResult) -> None:
        self._result = result

    def __repr__(self) -> str:
        return f"<Ties of {self._result!r}>"

    @cached_property
    def outermost(self) -> tuple[Sides, Sides]:
        """The smallest, and the largest."""
        result, ends = self._result, self._result.ends
        reduction = Reduction(network := result.network, ends.sources, ends.sinks)
        problem, passed = reduction.problem, np.zeros(0)
        if network.node_capacity is not None:
            passed = result.passed + np.minimum(result.supplied.array, 0)
        flow = reduction.problem_flow(result.flow, passed)
        least = 0 - problem.back
        least = least if network.lower is None else least + reduction.on_edges(network.lower)
        width = np.maximum(problem.cap, problem.back)
        ways = self._below(flow, problem.cap, width), self._below(least, flow, width)
        spare = [
            None if most is None else self._below(getattr(result, used).array, most, most)
            for most, used in ((ends.supply, "supplied"), (ends.demand, "delivered"))
        ]
        sources, sinks, givers, takers = reduction.at_nodes((*ends[:2], *spare))
        side, found = reduction.problem_side(result.side, result.node_in_cut), []
        for roots, more, way, within in (sources, givers, 1, side), (sinks, takers, -1, ~side):
            roots = roots if more is None else np.r_[roots, np.flatnonzero(within & (more > 0))]
            (waiting := within.copy())[roots] = False
            breadth_first(adjacency(*problem.graph, ways[::way]), roots, waiting)  # type: ignore[arg-type]
            found.append(within & ~waiting)
        return reduction.cut(found[0]), reduction.cut(~found[1])

    def _below(self, low: Numbers, high: Numbers, width: Numbers) -> Bools:
        if self._result.flow.dtype.kind != "f":
            return low < high
        with np.errstate(over="ignore"):
            return high - low > _DUST * np.minimum(width, abs(self._result.value))

    @cached_property
    def _members(self) -> list[Bools]:
        """For the edges, the nodes, the supplies and the demands: whether each cut holds them."""
        result, rows = self._result, []
        for side, in_cut in self.outermost:
            edges = np.zeros(result.network.edge_count, bool)
            edges[crossing(result.network, side, in_cut)[0]] = True
            nodes = np.zeros_like(side) if in_cut is None else in_cut
            near, far = cut_sides(side, in_cut)
            amounts = (result.supply, far), (result.demand, near)
            rows.append([edges, nodes, *(lost[x > 0] for x, lost in amounts if x is not None)])
        return [np.stack(pair) for pair in zip(*rows, strict=True)]

    @cached_property
    def helping_edges(self) -> Bools:
        return self._members[0][0] & self._members[0][1]

    @cached_property
    def helping_nodes(self) -> Bools:
        return self._members[1][0] & self._members[1][1]

    @property
    def exist(self) -> bool:
        return any((smallest != largest).any() for smallest, largest in self._members)
