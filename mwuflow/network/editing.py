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
from mwuflow.network.numbers import assigned, less


def with_capacity(network: Network, given: Any) -> Network:
    whole = _all_open(network)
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
    if network.closed is not None and isinstance(given, Mapping):  # naming an edge brings it back
        network = replace(network, closed=assigned(network.closed, edges, turned & False))
    if network.reverse_column is None:
        return _edited(network, assigned(cap, edges, amounts), back)
    network = replace(network, two_way=(two_way := _two_way(network)))
    along, against = ~turned | two_way[edges], turned | two_way[edges]
    cap = assigned(cap, edges[along], amounts[along])
    return _edited(network, cap, assigned(back, edges[against], amounts[against]))


def with_added(network: Network, added: Numbers) -> Network:
    """Each edge gains so much in each direction that it has."""
    whole = _all_open(network)
    cap, back = whole.capacity, whole.reverse_capacity
    if network.mirrored is not None and network.directed is False:
        repeats = network.mirrored
        added = np.where(repeats(whole, cap) if callable(repeats) else repeats, 0, added)
    if network.reverse_column is not None:
        back = less(back, -np.where((back > 0) | _two_way(network), added, 0))
    return _edited(network, less(cap, -added), back)


def without(network: Network, edges: Iterable[Any], nodes: Any) -> Network:
    is_pair = isinstance(edges, tuple) and len(edges) == 2 and not isinstance(edges[0], tuple)
    if is_pair or isinstance(edges, str) or not isinstance(edges, Iterable):
        raise InputError("give a list of edges, such as [(tail, head)], or of their places")
    closed = np.zeros(network.edge_count, bool) if network.closed is None else network.closed.copy()
    if nodes is not None and not (isinstance(nodes, list | tuple | set) and not nodes):
        gone = np.zeros(network.node_count, bool)
        gone[node_indices(network.nodes, nodes, "nodes", network.shape)] = True
        closed |= gone[network.tail] | gone[network.head]
    for edge in edges:
        closed[_matches(network, edge)] = True
    return replace(network, closed=frozen(closed))


def _two_way(network: Network) -> Bools:
    """Of a network with reverse capacities. It is remembered, since a closed edge cannot tell."""
    if network.two_way is not None:
        return network.two_way
    whole = _all_open(network)
    alike = whole.capacity == whole.reverse_capacity
    return alike if alike.all() else alike & (whole.capacity > 0)


def _all_open(network: Network) -> Network:
    """With the edges at zones, and those that were taken out."""
    if network.open_zones is network.closed is None:
        return network
    return replace(network, open_zones=None, closed=None)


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
    if (
        isinstance(place := getattr(edge, "edge", edge), int | np.integer)
        and type(place) is not bool
    ):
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
        back = back[(_all_open(network).reverse_capacity[back] > 0) | _two_way(network)[back]]
    else:
        back = back[~np.broadcast_to(np.asarray(network.directed, bool), tail.shape)[back]]
    if not len(found := np.r_[np.flatnonzero((tail == u) & (head == v)), back]):
        raise InputError(f"no edge leads from {edge[0]!r} to {edge[1]!r}")
    return found
