"""From the user's sources and sinks, one node or several, to node indices."""

import re
from collections.abc import Iterable, Mapping
from numbers import Number
from typing import Any

import numpy as np

from mwuflow.arrays import Ints
from mwuflow.errors import InputError
from mwuflow.network.nodes import FileNodes, Nodes

_NODE_COLUMN = re.compile(r"(?i)(.*[ _]|node|osm)?((node|id|source|sink|target)s?|from|to|u|v)")


def terminals(nodes: Nodes, source: Any, sink: Any) -> tuple[Ints, Ints]:
    """The indices of the sources and of the sinks, each without repeats."""
    sources, sinks = node_indices(nodes, source, "source"), node_indices(nodes, sink, "sink")
    refuse_overlap(nodes, sources, sinks)
    return sources, sinks


def refuse_overlap(nodes: Nodes, sources: Ints, sinks: Ints) -> None:
    if len(sources) == len(sinks) == 1 and sources[0] != sinks[0]:
        return
    is_source = np.zeros(len(nodes), bool)
    is_source[sources] = True
    if is_source[sinks].any():
        name = nodes[sinks[is_source[sinks].argmax()]]
        raise InputError(f"{name!r} is both a source and a sink: name different nodes")


def node_indices(nodes: Nodes, given: Any, role: str, shape: tuple[int, ...] | None = None) -> Ints:
    """The indices of one node or of several, without repeats. `role` is the argument's name."""
    if shape and isinstance(given, tuple) and len(given) == len(shape) > 1:
        raise InputError(
            f"in a grid, {role}={given!r:.40} could be one cell or several node numbers: "
            "pass a boolean array, or a list of node numbers"
        )
    if not _is_collection(nodes, given):
        return np.array([nodes.index(given)])
    given = given if hasattr(given, "__len__") else list(given)
    if misuse := _as_amounts(nodes, given, role) or _as_picture(nodes, given, role):
        raise InputError(misuse)
    if isinstance(given, np.ndarray) and given.dtype == bool:
        if given.size != len(nodes):
            raise InputError(f"the {role} mask has {given.size} entries for {len(nodes)} nodes")
        if shape and given.shape not in (shape, (len(nodes),)):
            raise InputError(f"the {role} mask has shape {given.shape}, but the grid has {shape}")
        if len(found := np.flatnonzero(given)):
            return found
    elif _are_indices(nodes, given):
        found = np.asarray(given).ravel()
    else:
        found = np.array([nodes.index(name) for name in given], np.intp)
    if not len(found):
        raise InputError(f"name at least one {role.removesuffix('s')}")
    if isinstance(given, set | frozenset):  # whose order may differ from run to run
        return np.sort(found)
    return found[np.sort(np.unique(found, return_index=True)[1])]


def _as_amounts(nodes: Nodes, given: Any, role: str) -> str | None:
    """The refusal of nodes that come with amounts, which would be dropped or taken for nodes."""
    if hasattr(given, "columns"):
        return f"the {role} is a table: pass its column of nodes, as in {role}=frame['node']"
    if isinstance(given, Mapping) and any(isinstance(x, Number | np.bool_) for x in given.values()):
        call = "list(amounts)"
    elif hasattr(given, "iloc") and _may_be_amounts(nodes, given):
        call = f"list(series.index), or {role}=list(series) if its values are the nodes"
    else:
        return None
    return (
        f"the {role} takes nodes, not amounts by node: pass {role}={call}. To limit each to its "
        "amount, pass supply= or demand="
    )


def _may_be_amounts(nodes: Nodes, series: Any) -> bool:
    """Numbers indexed by nodes, unless the name or plain row numbers show a column of nodes."""
    labels, values = series.index.tolist(), series.tolist()
    numeric = all(isinstance(x, Number) and not isinstance(x, bool) for x in values)
    if not numeric or labels == values or all(nodes.find(label) is None for label in labels):
        return False
    rows = series.index.identical(type(series)(values).index)
    return not (rows or _NODE_COLUMN.fullmatch(str(series.name))) or None in map(nodes.find, values)


def _as_picture(nodes: Nodes, given: Any, role: str) -> str | None:
    """The refusal of a mask or of coordinates, whose numbers would be taken for nodes."""
    if np.ma.is_masked(given):
        return f"the {role} has masked entries: pass {role}=array.compressed(), or fill them"
    listed = isinstance(given, list | tuple) and all(
        isinstance(x, Number | np.bool_) for x in given
    )
    if not (listed or hasattr(given, "__array__")):
        return None
    array = np.asarray(given)
    if array.dtype == bool and not isinstance(given, np.ndarray):
        return (
            f"the {role} holds booleans: pass {role}=np.asarray(mask) if it is in the order of the "
            f"nodes, or {role}=list(mask.index[mask]) for a Series indexed by them"
        )
    if array.dtype.kind not in "iuf":
        return None
    whole = array.size == len(nodes) > 2 or (array.ndim > 1 and min(array.shape) > 3)
    if whole and len(np.unique(array[array != 0])) <= 1:
        return (
            f"the {role} looks like a mask of numbers: pass {role}=mask != 0, as an array, "
            f"or {role}=np.unique(array) if they are nodes"
        )
    if array.ndim == 2 and array.shape[1] in (2, 3):
        return (
            f"the {role} has shape {array.shape}, like coordinates from np.argwhere: pass "
            f"{role}=np.flatnonzero(mask), or list(map(tuple, pairs)) where nodes are tuples, "
            "or array.ravel() if each number is a node"
        )
    return None


def _is_collection(nodes: Nodes, given: Any) -> bool:
    """A tuple is one node if it is a name, or if the graph has other names of its kind."""
    if isinstance(given, (int, str, bytes)) or not isinstance(given, Iterable):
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
