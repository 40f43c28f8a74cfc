"""A network with its terminals, in the plain form that solvers see."""

from collections.abc import Hashable
from dataclasses import dataclass
from typing import Any

import numpy as np

from mwuflow.arrays import Ints, Numbers
from mwuflow.errors import InputError
from mwuflow.network.network import Network


@dataclass(frozen=True, eq=False)
class Problem:
    """Edge e carries any amount in [-back[e], cap[e]] from tail[e] to head[e]."""

    node_count: int
    tail: Ints
    head: Ints
    cap: Numbers
    back: Numbers
    sources: Ints
    sinks: Ints
    integral: bool


def terminals(network: Network, source: Any, sink: Any) -> tuple[Ints, Ints]:
    """The indices of the named sources and sinks."""
    sources, sinks = np.array([network.nodes.index(source)]), np.array([network.nodes.index(sink)])
    if sources[0] == sinks[0]:
        name = network.nodes[sources[0]]
        raise InputError(f"{name!r} is both the source and the sink: name two different nodes")
    return sources, sinks


def names(network: Network, indices: Ints) -> tuple[Hashable, ...]:
    return tuple(network.nodes[index] for index in indices.tolist())


def as_problem(network: Network, sources: Ints, sinks: Ints) -> Problem:
    edges = network.tail, network.head, network.capacity, network.reverse_capacity
    return Problem(network.node_count, *edges, sources, sinks, network.integral)
