"""A flow in the shape that networkx gives it."""

from collections.abc import Hashable
from typing import TYPE_CHECKING

import numpy as np

from mwuflow.arrays import Number

if TYPE_CHECKING:
    from mwuflow.maxflow.result import FlowResult


def flow_dict(result: "FlowResult") -> dict[Hashable, dict[Hashable, Number]]:
    """`flow[u][v]` is 0 or more, for every way that an edge runs. Parallel edges add up."""
    network = result.network
    names = network.nodes.named(np.arange(network.node_count))
    two_way = np.logical_not(np.asarray(network.directed)) | (network.reverse_capacity > 0)
    rows: list[dict[Hashable, Number]] = [{} for _ in names]
    columns = network.tail, network.head, result.flow, two_way
    for tail, head, amount, both in zip(*(column.tolist() for column in columns), strict=True):
        rows[tail][names[head]] = rows[tail].get(names[head], 0) + max(0, amount)
        if both:
            rows[head][names[tail]] = rows[head].get(names[tail], 0) + max(0, -amount)
    return dict(zip(names, rows, strict=True))
