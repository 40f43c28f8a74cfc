"""A plan for more capacity, the flow that it allows, and prices that show none is cheaper."""

from collections.abc import Hashable
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np

from mwuflow.arrays import Floats, Number, Numbers
from mwuflow.maxflow.result import FlowResult, Stage
from mwuflow.multicommodity.result import ConcurrentResult
from mwuflow.network.network import Network
from mwuflow.network.numbers import relative_gap
from mwuflow.tabular import EdgeTabular, directed_amounts, edge_ends
from mwuflow.watch import StopReason


class Addition(NamedTuple):
    edge: int  # its place in the input
    tail: Hashable
    head: Hashable
    capacity: Number  # as it is now
    added: Number
    cost: Number


@dataclass(frozen=True, eq=False, repr=False)
class Upgrade(EdgeTabular):
    """Adding `added` costs `cost`, and no plan that does as much costs less than `lower_bound`."""

    network: Network  # as it is now
    added: Numbers  # for each edge, in each direction that it has
    unit_cost: Numbers  # for each edge
    cost: Number
    lower_bound: Number  # on the cost of the target or, with a budget, of `value`
    target: Number | None
    budget: Number | None
    upper_bound: Number | None  # on what the budget can buy
    after: FlowResult | ConcurrentResult  # on the upgraded network, which is `after.network`
    lane_price: Floats  # two for each edge, together at most its unit cost
    solved_by: Stage | None
    stopped: StopReason | None = None

    @property
    def value(self) -> Number:
        """The flow, or the multiple of the demands, that fits afterwards."""
        return self.after.value

    @property
    def gap(self) -> float:
        """Of the cost or, with a budget, of the value."""
        if self.upper_bound is None:
            return relative_gap(self.lower_bound, self.cost)
        return relative_gap(self.value, self.upper_bound)

    @property
    def exact(self) -> bool:
        return not self.gap

    @property
    def additions(self) -> list[Addition]:
        """The edges that gain anything, dearest first."""
        edges, rows = np.flatnonzero(self.added), []
        columns = (x[edges].tolist() for x in (self.network.capacity, self.added, self.unit_cost))
        for edge, capacity, added, price in zip(edges.tolist(), *columns, strict=True):
            rows.append(
                Addition(edge, *self.network.edge_ends(edge), capacity, added, added * price)
            )
        return sorted(rows, key=lambda row: (-row.cost, -row.added))

    def columns(self) -> dict[str, Any]:
        network, after = self.network, self.after
        costs = [0 * self.cost] * network.edge_count
        for row in self.additions:
            costs[row.edge] = row.cost
        columns: dict[str, Any] = edge_ends(network)
        columns |= {"capacity": network.capacity, "added": self.added, "cost": costs}
        if isinstance(after, FlowResult):
            return columns | directed_amounts(network, after.flow)
        return columns | after.directed_amounts()

    def __repr__(self) -> str:
        ending = f", stopped={self.stopped!r}" if self.stopped else ""
        return (
            f"Upgrade(cost={self.cost}, lower_bound={self.lower_bound}, value={self.value}, "
            f"edges={np.count_nonzero(self.added)}, solved_by={self.solved_by!r}{ending})"
        )
