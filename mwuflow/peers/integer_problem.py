"""A flow problem in the form that every peer gets right: finite integers, one source, one sink.

Fractions are read as their shortest decimals and multiplied by a common denominator. An
unlimited edge gets more than all limited ones together. Several sources, or sinks, become one node.
Nodes with capacities are split here, apart from the solvers' own splitting, which this checks.
"""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from fractions import Fraction

import numpy as np

from mwuflow.arrays import Ints, Number, Numbers
from mwuflow.errors import InputError
from mwuflow.network.network import Network
from mwuflow.network.numbers import is_whole, join, pack, total


@dataclass(frozen=True, eq=False)
class IntegerProblem:
    node_count: int
    tail: Ints
    head: Ints
    capacity: Numbers  # int64, or Python integers as objects
    reverse_capacity: Numbers
    source: int
    sink: int
    denominator: int
    unlimited: int | None  # the stand-in for an infinite capacity, if one is needed

    @staticmethod
    def of(network: Network, sources: Sequence[int], sinks: Sequence[int]) -> "IntegerProblem":
        if set(sources) & set(sinks):
            raise InputError("a node cannot be both a source and a sink")
        tail, head, forward, back, way_out = _without_node_capacities(network)
        sinks = way_out[list(sinks)].tolist()
        merged = np.arange(int(way_out.max()) + 1, dtype=np.int32)
        merged[list(sources)], merged[list(sinks)] = sources[0], sinks[0]
        tail, head = merged[tail], merged[head]
        proper = tail != head
        both = np.concatenate([forward[proper], back[proper]])
        infinite = both == math.inf
        whole, denominator = _as_integers(np.where(infinite, 0, both))
        unlimited = None
        if infinite.any():
            unlimited = int(total(whole)) + 1
            whole = np.where(infinite, pack([unlimited]), whole)
        forward, back = np.split(whole, 2)
        return IntegerProblem(
            node_count=len(merged),
            tail=tail[proper],
            head=head[proper],
            capacity=forward,
            reverse_capacity=back,
            source=int(sources[0]),
            sink=int(sinks[0]),
            denominator=denominator,
            unlimited=unlimited,
        )

    def arcs(self) -> tuple[Ints, Ints, Numbers]:
        """Tails, heads and capacities of one arc for each way in which an edge can be used."""
        tail, head = np.concatenate([self.tail, self.head]), np.concatenate([self.head, self.tail])
        capacity = np.concatenate([self.capacity, self.reverse_capacity])
        used = capacity > 0
        return tail[used], head[used], capacity[used]

    def original_value(self, value: int) -> Number:
        """A flow value of this problem, in the units of the network."""
        if self.unlimited is not None and value >= self.unlimited:
            return math.inf
        return value if self.denominator == 1 else value / self.denominator


def _without_node_capacities(network: Network) -> tuple[Ints, Ints, Numbers, Numbers, Ints]:
    """Tails, heads and both capacities of an equivalent graph, and the way out of each node."""
    tail, head, way_out = network.tail, network.head, np.arange(network.node_count)
    if network.node_capacity is None:
        return tail, head, network.capacity, network.reverse_capacity, way_out
    limited = way_out[network.node_capacity != math.inf]
    way_out[limited] = network.node_count + np.arange(len(limited))
    capacity = join([network.capacity, network.reverse_capacity, network.node_capacity[limited]])
    tails = np.concatenate([way_out[tail], way_out[head], limited])
    heads = np.concatenate([head, tail, way_out[limited]])
    return tails, heads, capacity, np.zeros_like(capacity), way_out


def _as_integers(finite: Numbers) -> tuple[Numbers, int]:
    """Numerators, and the denominator that they share."""
    if is_whole(finite):
        return finite if finite.dtype == object else finite.astype(np.int64), 1
    distinct, place = np.unique(finite, return_inverse=True)
    fractions = [Fraction(repr(value)) for value in distinct.tolist()]
    denominator = math.lcm(*(fraction.denominator for fraction in fractions))
    numerators = [part.numerator * (denominator // part.denominator) for part in fractions]
    return pack(numerators)[place], denominator
