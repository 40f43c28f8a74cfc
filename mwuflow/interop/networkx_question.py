"""A networkx graph and two terminals, read afresh for each call and refused as networkx would."""

import math
from collections.abc import Hashable
from typing import Any

import networkx as nx
import numpy as np

from mwuflow.arrays import Ints, Numbers
from mwuflow.bounds.narrowing import Unbounded
from mwuflow.interop import arcs
from mwuflow.interop.networkx_numbers import Capacities
from mwuflow.network.convert import networkx_edges
from mwuflow.network.problem import Problem


def check_question(graph: Any, source: Hashable, sink: Hashable) -> None:
    for node in (source, sink):
        if node not in graph:
            raise nx.NetworkXError(f"node {node} not in graph")
    if source == sink:
        raise nx.NetworkXError("source and sink are the same node")
    if graph.is_multigraph():
        raise nx.NetworkXError("MultiGraph and MultiDiGraph not supported: use mwuflow.max_flow")


class Question:
    def __init__(
        self,
        graph: Any,
        source: Hashable,
        sink: Hashable,
        capacity: Any,
        cutoff: Any = None,
        unlimited: Any = None,
    ) -> None:
        """`unlimited` is the finite number that stands for infinity in a residual network."""
        check_question(graph, source, sink)
        self.names, self.tail, self.head, self.attributes = networkx_edges(graph)
        self.directed = graph.is_directed()
        self._ends = self.names.index(source), self.names.index(sink)
        inf = math.inf
        if callable(capacity):
            ends = zip(self.named(self.tail), self.named(self.head), self.attributes, strict=True)
            values = [capacity(*edge) for edge in ends]
        else:
            values = [attributes.get(capacity, inf) for attributes in self.attributes]
        if unlimited is not None and unlimited in values:
            values = [inf if value == unlimited else value for value in values]
        self.capacities = Capacities(values, cutoff)

    def named(self, nodes: Ints) -> list[Hashable]:
        return list(map(self.names.__getitem__, nodes.tolist()))

    def problem(self) -> Problem:
        """With the graph's own edges, in order."""
        cap = self.capacities.amounts
        return self.problem_on(
            self.tail, self.head, cap, np.zeros_like(cap) if self.directed else cap
        )

    def problem_on(self, tail: Ints, head: Ints, cap: Numbers, back: Numbers) -> Problem:
        return arcs.problem_of(len(self.names), tail, head, cap, back, *self._ends)

    def solve(self, problem: Problem, eps: float = 0) -> arcs.Answer:
        try:
            return arcs.solve(problem, eps, self.capacities.cutoff)
        except Unbounded:
            raise nx.NetworkXUnbounded("Infinite capacity path, flow unbounded above.") from None
