"""What may fail: the edges of a network, or its nodes, each with all its edges."""

from collections import namedtuple
from collections.abc import Iterable, Sequence
from functools import cache
from typing import Any

import numpy as np

from mwuflow.arrays import Ints, Numbers
from mwuflow.maxflow.result import FlowResult
from mwuflow.network.adjacency import adjacency
from mwuflow.network.network import Network


class Parts:
    def __init__(self, network: Network, nodes: bool, spared: Iterable[int] = ()) -> None:
        self._network = network
        self._darts = adjacency(network.node_count, network.tail, network.head) if nodes else None
        self.may_fail = np.ones(network.node_count if nodes else network.edge_count, bool)
        self.may_fail[list(spared) if nodes else []] = False

    def edges(self, parts: Sequence[int]) -> Ints:
        if self._darts is None:
            return np.array(parts)
        start, dart, _ = self._darts
        return np.concatenate([dart[start[u] : start[u + 1]] for u in parts]).astype(np.intp) >> 1

    def carried(self, intact: FlowResult) -> Numbers:
        return np.where(
            self.may_fail, abs(intact.flow if self._darts is None else intact.passed), 0
        )

    def fields(self, together: int) -> tuple[str, ...]:
        own = ("edge", "tail", "head") if self._darts is None else ("node",)
        return tuple(prefix + name for prefix in ("", "other_")[:together] for name in own)

    def cells(self, parts: Sequence[int]) -> list[Any]:
        """The values of `fields`."""
        if self._darts is None:
            return [cell for edge in parts for cell in (edge, *self._network.edge_ends(edge))]
        return [self._network.nodes[node] for node in parts]


@cache
def failure_type(fields: tuple[str, ...]) -> Any:
    """A named tuple that says what failed, and then what came of it."""
    members = {"__slots__": (), "__reduce__": lambda row: (_failure, (fields, tuple(row)))}
    return type("Failure", (namedtuple("Failure", fields),), members)


def _failure(fields: tuple[str, ...], cells: tuple[Any, ...]) -> Any:
    return failure_type(fields)(*cells)
