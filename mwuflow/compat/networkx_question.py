"""A networkx graph and two terminals, read afresh for each call and refused as networkx would."""

import math
from collections.abc import Hashable
from dataclasses import replace
from typing import Any

import networkx as nx
import numpy as np

from mwuflow.arrays import Ints, Numbers
from mwuflow.compat.networkx_numbers import Capacities
from mwuflow.maxflow.bounds import Unbounded
from mwuflow.maxflow.front_door import quickest
from mwuflow.maxflow.result import FlowResult
from mwuflow.network.convert import networkx_edges
from mwuflow.network.network import Network
from mwuflow.network.numbers import join, pack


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

    def solve(self, eps: float = 0) -> FlowResult:
        """With the graph's own edges, in order."""
        cap = self.capacities.amounts
        return self.solve_on(self.tail, self.head, cap, None if self.directed else cap, eps)

    def solve_on(
        self, tail: Ints, head: Ints, cap: Numbers, back: Numbers | None, eps: float = 0
    ) -> FlowResult:
        """A flow of the maximum value or of the cutoff, whichever is less."""
        n, (source, sink), cutoff = len(self.names), self._ends, self.capacities.cutoff
        network = Network.from_arrays(tail, head, cap, back, node_count=n)
        try:
            result = quickest(network, [source], [sink], eps)
        except Unbounded:
            raise nx.NetworkXUnbounded("Infinite capacity path, flow unbounded above.") from None
        if result.value <= cutoff:
            return result
        # A new source is joined to the old one by a last edge, which carries the cutoff at most.
        limits = np.split(join([cap, pack([cutoff]), network.reverse_capacity, pack([0])]), 2)
        held = quickest(Network.from_arrays([*tail, n], [*head, source], *limits), [n], [sink], 0)
        return replace(result, flow=held.flow[:-1], value=held.value)
