"""The sources and the sinks: as the user names them, or else as the file suggests."""

from collections.abc import Callable, Hashable, Sequence
from typing import Literal, NamedTuple

import numpy as np

from mwuflow.errors import InputError
from mwuflow.network.network import Network
from mwuflow.network.nodes import FileNodes

Role = Literal["source", "sink"]


class Terminals(NamedTuple):
    """The sources, or the sinks."""

    nodes: list[int]
    reason: str | None = None  # why they were taken from the file; None when the user named them


Rule = Callable[[Network, Role], Terminals | None]


def choose_terminals(
    network: Network, sources: Sequence[Hashable] = (), sinks: Sequence[Hashable] = ()
) -> tuple[Terminals, Terminals]:
    """The named terminals, completed by the first rule that supplies all the missing ones."""
    names: dict[Role, Sequence[Hashable]] = {"source": sources, "sink": sinks}
    named = {
        role: Terminals([network.nodes.index(name) for name in given])
        for role, given in names.items()
        if given
    }
    missing = [role for role in names if role not in named]
    for rule in _RULES:
        start, end = (named.get(role) or rule(network, role) for role in names)
        if not (start and end):
            continue
        if len(missing) == 1 and (both := set(start.nodes) & set(end.nodes)):
            other = missing[0]
            cause = f"is both source and sink, as the file makes it a {other}: add --{other} NAME"
            raise InputError(f"{network.nodes[min(both)]!r} {cause}", network.file)
        return start, end
    samples = ", ".join(repr(network.nodes[i]) for i in range(min(network.node_count, 5)))
    raise InputError(
        f"the file does not say which node is the {' or the '.join(missing)}: add "
        f"{' '.join(f'--{role} NAME' for role in missing)}. "
        + (f"Node names look like {samples}" if samples else "But the graph has no nodes"),
        network.file,
    )


def _declared(network: Network, role: Role) -> Terminals | None:
    marked = network.declared_sources if role == "source" else network.declared_sinks
    return Terminals(list(marked), "marked in the file") if marked else None


def _graph_attribute(network: Network, role: Role) -> Terminals | None:
    given = network.graph_attributes.get(role)
    chosen = []
    for value in given if isinstance(given, list) else [given]:  # a repeated key is a list
        if not isinstance(value, str | int):
            return None
        nodes = _nodes_called(network, value)
        if len(nodes) == 1:
            chosen.append(nodes.pop())
        elif "sink" not in network.graph_attributes:
            return None  # a lone `source` often says where the data came from
        else:
            fault = f"could mean {len(nodes)} nodes" if nodes else "is not a node"
            cause = f"the graph's attribute '{role}' is {value!r}, which {fault}: add --{role} NAME"
            raise InputError(cause, network.file)
    return Terminals(chosen, f"the graph's attribute '{role}'") if chosen else None


def _nodes_called(network: Network, value: str | int) -> set[int]:
    """The nodes that a value in the file may mean, whether or not the user goes by ids."""
    nodes = network.nodes
    if not isinstance(nodes, FileNodes):
        return {node for node in [nodes.find(value)] if node is not None}
    labels = network.node_attributes.get("label", ()) if nodes.labels is None else nodes.labels
    found = {node for node, label in enumerate(labels) if str(label) == str(value)}
    if isinstance(value, int) or not found:  # a bare number is as likely an id as a label
        found |= {node for node in [nodes.by_id().find(value)] if node is not None}
    return found


def _usual_names(source: str, sink: str) -> Rule:
    def rule(network: Network, role: Role) -> Terminals | None:
        name = source if role == "source" else sink
        for spelling in (name, name.capitalize(), name.upper()):
            if (node := network.nodes.find(spelling)) is not None:
                return Terminals([node], "going by its name")
        return None

    return rule


def _loose_end(network: Network, role: Role) -> Terminals | None:
    """The only node that no arc enters (or leaves), unless it has no edges at all."""
    proper = network.tail != network.head
    two_way = proper & np.logical_not(False if network.directed is None else network.directed)
    near, far = (network.tail, network.head) if role == "source" else (network.head, network.tail)
    loose = np.ones(network.node_count, bool)
    loose[far[proper]] = loose[near[two_way]] = False
    if np.count_nonzero(loose) != 1 or not loose[near[proper]].any():
        return None
    way = "in" if role == "source" else "out"
    return Terminals([int(loose.argmax())], f"the only node with no arc {way}")


_RULES: list[Rule] = [
    _declared,
    _graph_attribute,
    _usual_names("s", "t"),
    _usual_names("source", "sink"),
    _loose_end,
]
