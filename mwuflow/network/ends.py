"""Where flow starts and ends: sources and sinks without a limit, and amounts at any nodes."""

import math
from collections.abc import Hashable, Iterator, Mapping
from typing import Any, NamedTuple

import numpy as np

from mwuflow.arrays import Ints, Number, Numbers, frozen
from mwuflow.errors import InputError
from mwuflow.network import capacities
from mwuflow.network.lookup import node_indices, refuse_overlap
from mwuflow.network.network import Network
from mwuflow.network.nodes import Nodes
from mwuflow.network.numbers import assigned, is_whole

NO_NODES: Ints = frozen(np.empty(0, np.intp))


class Ends(NamedTuple):
    sources: Ints
    sinks: Ints
    supply: Numbers | None = None  # for each node, and finite, like demand
    demand: Numbers | None = None

    @property
    def integral(self) -> bool:
        return all(amounts is None or is_whole(amounts) for amounts in self[2:])

    def seen_in(self, network: Network) -> Network:
        """The network with its zones closed, except those where flow may start or end."""
        if network.zones is None or self.supply is self.demand is None:
            return network.between(self.sources, self.sinks)
        limited = (NO_NODES if amounts is None else np.flatnonzero(amounts) for amounts in self[2:])
        return network.between(self.sources, self.sinks, *limited)


def ends_of(network: Network, source: Any, sink: Any, supply: Any, demand: Any) -> Ends:
    """From the arguments of `max_flow`. A node with an infinite amount is a source or a sink."""
    if source is sink is supply is demand is None and network.declared_amounts is not None:
        supply, demand = (np.maximum(sign * network.declared_amounts, 0) for sign in (1, -1))
    sources, supply = _one_end(network, source, supply, "source", "supply")
    sinks, demand = _one_end(network, sink, demand, "sink", "demand")
    refuse_overlap(network.nodes, sources, sinks)
    return Ends(sources, sinks, supply, demand)


def _one_end(
    network: Network, nodes: Any, amounts: Any, role: str, name: str
) -> tuple[Ints, Numbers | None]:
    if amounts is None:
        if nodes is None and network.nodes.find(None) is None:
            raise InputError(f"name a {role}, or give each node's {name}")
        return node_indices(network.nodes, nodes, role, network.shape), None
    found = NO_NODES if nodes is None else node_indices(network.nodes, nodes, role, network.shape)
    refuse_two_limits(network, found, amounts, role, name)
    unlimited, finite = without_infinite(node_amounts(network, amounts, name))
    return np.r_[found, np.setdiff1d(unlimited, found, assume_unique=True)], finite


def refuse_two_limits(network: Network, nodes: Ints, amounts: Any, role: str, name: str) -> None:
    """An array has an entry at a seed too, but a mapping names a node on purpose."""
    if isinstance(amounts, Mapping):
        limited = [network.nodes.index(node) for node, most in amounts.items() if most != math.inf]
        if len(both := np.intersect1d(limited, nodes)):
            cause = (
                f"{network.nodes[int(both[0])]!r} is a {role}, which has no limit, and has a {name}"
            )
            raise InputError(f"{cause}: give only one of the two")


def without_infinite(amounts: Numbers) -> tuple[Ints, Numbers]:
    """The nodes whose amount is infinite, and the amounts with 0 there."""
    if amounts.dtype.kind == "i" or not (infinite := amounts == math.inf).any():
        return NO_NODES, amounts
    return np.flatnonzero(infinite), frozen(np.where(infinite, 0, amounts))


def node_amounts(network: Network, given: Any, name: str, rest: Numbers | None = None) -> Numbers:
    """From a mapping, a Series, an array or an attribute's name. Nodes left out keep `rest`."""
    nodes, n, places = network.nodes, network.node_count, None
    if isinstance(given, str):
        found = capacities.choose_node_attribute(given, network.node_attributes, network.file)
        column = capacities.in_any_case(found, network.node_attributes)
    elif hasattr(given, "items") and not hasattr(given, "columns"):
        places = np.array([nodes.index(node) for node, _ in given.items()], np.intp)
        column = [amount for _, amount in given.items()]
        if np.bincount(places, minlength=1).max() > 1:
            twice = nodes[int(np.bincount(places).argmax())]
            raise InputError(f"the {name} names the node {twice!r} twice: add up its amounts")
    else:
        array = np.array(given, object if isinstance(given, list | tuple) else None, subok=True)
        if array.shape not in ((n,), network.shape) or array.dtype == bool:
            raise InputError(
                f"the {name} must be a mapping from nodes to amounts, an attribute's name, or an "
                f"array of {network.shape or n} numbers, not {array.dtype} of shape {array.shape}"
            )
        column = array.ravel()

    def error(row: int, complaint: str) -> InputError:
        node = nodes[row if places is None else places[row]]
        return InputError(f"the node {node!r} {complaint}", network.file)

    amounts = capacities.amounts(column, name, 0, error)
    if places is not None:
        amounts = assigned(np.zeros(n, np.int32) if rest is None else rest, places, amounts)
    return frozen(amounts)


class Amounts(Mapping[Hashable, Number]):
    """From each terminal's name to its amount. `array` has one for every node."""

    def __init__(self, nodes: Nodes, terminals: Ints, array: Numbers) -> None:
        self._nodes, self._terminals, self.array = nodes, terminals, frozen(array)

    def __getitem__(self, name: Hashable) -> Number:
        node = self._nodes.find(name)
        place = len(self) if node is None else int(self._terminals.searchsorted(node))
        if place == len(self) or self._terminals[place] != node:
            raise KeyError(name)
        return self.array.item(self._terminals[place])

    def __iter__(self) -> Iterator[Hashable]:
        return iter(self._nodes.named(self._terminals))

    def __len__(self) -> int:
        return len(self._terminals)

    def __repr__(self) -> str:
        return repr(dict(self)) if len(self) <= 100 else f"<Amounts at {len(self):,} nodes>"
