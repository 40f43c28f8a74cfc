"""From the user's sources and sinks, one node or several, to node indices."""

from collections.abc import Iterable
from typing import Any

import numpy as np

from mwuflow.arrays import Ints
from mwuflow.errors import InputError
from mwuflow.network.nodes import FileNodes, Nodes


def terminals(nodes: Nodes, source: Any, sink: Any) -> tuple[Ints, Ints]:
    """The indices of the sources and of the sinks, each without repeats."""
    sources, sinks = _indices(nodes, source, "source"), _indices(nodes, sink, "sink")
    is_source = np.zeros(len(nodes), bool)
    is_source[sources] = True
    if is_source[sinks].any():
        name = nodes[sinks[is_source[sinks].argmax()]]
        raise InputError(f"{name!r} is both a source and a sink: name different nodes")
    return sources, sinks


def _indices(nodes: Nodes, given: Any, role: str) -> Ints:
    if not _is_collection(nodes, given):
        return np.array([nodes.index(given)])
    if isinstance(given, np.ndarray) and given.dtype == bool:
        if given.size != len(nodes):
            raise InputError(f"the {role} mask has {given.size} entries for {len(nodes)} nodes")
        found = np.flatnonzero(given)
    elif _are_indices(nodes, given):
        found = given.ravel()
    else:
        found = np.array([nodes.index(name) for name in given], np.intp)
    if not len(found):
        raise InputError(f"name at least one {role}")
    if isinstance(given, set | frozenset):  # whose order may differ from run to run
        return np.sort(found)
    return found[np.sort(np.unique(found, return_index=True)[1])]


def _is_collection(nodes: Nodes, given: Any) -> bool:
    """A tuple is one node if it is a name, or if the graph has other names of its kind."""
    if isinstance(given, str | bytes) or not isinstance(given, Iterable):
        return False
    if nodes.find(given) is not None or getattr(given, "ndim", 1) == 0:
        return False
    if isinstance(given, tuple | frozenset) and not isinstance(nodes.names, range):
        kinds = set(map(type, nodes.names))
        nested = all(type(member) in kinds & {tuple, frozenset} for member in given)
        return nested or type(given) not in kinds
    return True


def _are_indices(nodes: Nodes, given: Any) -> bool:
    numbered = not isinstance(nodes, FileNodes) and nodes.names == range(len(nodes))
    if not (numbered and isinstance(given, np.ndarray) and given.dtype.kind in "iu"):
        return False
    return bool(given.size == 0 or (given.min() >= 0 and given.max() < len(nodes)))
