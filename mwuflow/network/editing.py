"""A network with other capacities. Its nodes, its zones and the places of its edges all stay."""

from collections import ChainMap
from collections.abc import Iterable, Mapping
from dataclasses import replace
from typing import Any

import numpy as np

from mwuflow.arrays import Bools, Ints, Numbers, frozen
from mwuflow.errors import InputError
from mwuflow.network import capacities
from mwuflow.network.lookup import node_indices
from mwuflow.network.network import Network, as_column
from mwuflow.network.numbers import assigned


def with_capacity(network: Network, given: Any) -> Network:
    whole = _with_zones_open(network)
    cap, back = whole.capacity, whole.reverse_capacity
    if isinstance(given, Mapping):
        edges, turned = _places(network, given)
        column: Any = list(given.values())
    else:
        edges, turned = np.arange(len(cap)), np.zeros(len(cap), bool)
        column = as_column(given, len(cap), "capacity")
    amounts = capacities.amounts(
        column, "capacity", None, lambda row, fault: network.edge_error(int(edges[row]), fault)
    )
    if network.reverse_column is None:
        return _edited(network, assigned(cap, edges, amounts), back)
    alike = (cap[edges] == back[edges]) & (cap[edges] > 0)
    along, against = ~turned | alike, turned | alike
    cap = assigned(cap, edges[along], amounts[along])
    return _edited(network, cap, assigned(back, edges[against], amounts[against]))


def without(network: Network, edges: Iterable[Any], nodes: Any) -> Network:
    whole, closed = _with_zones_open(network), np.zeros(network.edge_count, bool)
    if nodes is not None and not (isinstance(nodes, list | tuple | set) and not nodes):
        gone = np.zeros(network.node_count, bool)
        gone[node_indices(network.nodes, nodes, "nodes", network.shape)] = True
        closed = gone[network.tail] | gone[network.head]
    for edge in edges:
        closed[_matches(network, edge)] = True
    edited = _edited(
        network, *(np.where(closed, 0, x) for x in (whole.capacity, whole.reverse_capacity))
    )
    return edited if whole.lower is None else edited.using(lower=np.where(closed, 0, whole.lower))


def _with_zones_open(network: Network) -> Network:
    return network if network.open_zones is None else replace(network, open_zones=None)


def _edited(network: Network, cap: Numbers, back: Numbers) -> Network:
    given: Any = {capacities.GIVEN_NAME: frozen(cap)}
    others: Any = network.edge_attributes
    layers = others.maps if isinstance(others, ChainMap) else [others]
    layers = [layer for layer in layers if layer.keys() != given.keys()]  # an earlier edit
    return replace(
        network,
        edge_attributes=ChainMap(given, *layers),
        capacity_rule=capacities.CapacityRule(capacities.GIVEN_NAME),
        reverse_column=None if network.reverse_column is None else frozen(back),
        mirrored=None,
    ).checked()


def _places(network: Network, edges: Iterable[Any]) -> tuple[Ints, Bools]:
    """The place of each edge, and whether it was named from its head."""
    places, turned = [], []
    for edge in edges:
        if len(found := _matches(network, edge)) > 1:
            listed = ", ".join(map(str, found[:10]))
            raise InputError(f"several edges join {edge!r}: name one by its place, of {listed}")
        places.append(found[0])
        tail = getattr(edge, "tail", edge[0]) if isinstance(edge, tuple) else None
        turned.append(tail is not None and network.nodes.index(tail) != network.tail[found[0]])
    return np.array(places, np.intp), np.array(turned, bool)


def _matches(network: Network, edge: Any) -> Ints:
    """An edge is named by its place, by its two ends, or as an entry of `result.cut`."""
    if isinstance(place := getattr(edge, "edge", edge), int | np.integer):
        if not 0 <= place < network.edge_count:
            raise InputError(
                f"there is no edge {place}: they count from 0 to {network.edge_count - 1}"
            )
        return np.array([place])
    if not (isinstance(edge, tuple | list) and len(edge) == 2):
        raise InputError(f"name an edge by its place or as (tail, head), not as {edge!r:.80}")
    u, v = map(network.nodes.index, edge)
    tail, head = network.tail, network.head
    back = np.flatnonzero((tail == v) & (head == u) & (u != v))
    if network.reverse_column is not None:
        back = back[_with_zones_open(network).reverse_capacity[back] > 0]
    else:
        back = back[~np.broadcast_to(np.asarray(network.directed, bool), tail.shape)[back]]
    if not len(found := np.r_[np.flatnonzero((tail == u) & (head == v)), back]):
        raise InputError(f"no edge leads from {edge[0]!r} to {edge[1]!r}")
    return found
