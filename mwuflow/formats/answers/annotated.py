"""The user's graph with an answer added, as plain columns for the GML and GraphML writers."""

import math
import re
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from typing import Any, NamedTuple

import numpy as np

from mwuflow.answer.concurrent import ConcurrentResult
from mwuflow.answer.result import FlowResult
from mwuflow.arrays import Ints, Number
from mwuflow.errors import InputError
from mwuflow.formats.answers.edge_table import edge_table, node_names
from mwuflow.network.columns import Column, LazyColumn, as_number, cells, spellings
from mwuflow.network.network import Network
from mwuflow.network.nodes import FileNodes

Answer = FlowResult | ConcurrentResult
Columns = dict[str, Sequence[Any]]


class Annotated(NamedTuple):
    directed: bool
    ids: list[str]
    tail: list[int]
    head: list[int]
    graph: Columns  # of one row
    nodes: Columns  # `label` holds the names
    edges: Columns


def annotated(result: Answer) -> Annotated:
    network = result.network
    names = node_names(network).tolist()
    if len(set(names)) < len(names):
        raise InputError("two nodes have the same name as text, like 1 and '1': rename one")
    ids = list(map(str, network.nodes.ids)) if isinstance(network.nodes, FileNodes) else names
    directed = bool(np.any(network.directed))
    # Few programs read mixed directions, so among arcs a two-way edge becomes two.
    doubled = np.flatnonzero((network.reverse_capacity > 0) & directed)
    return Annotated(
        directed,
        ids if len(set(ids)) == len(ids) else names,
        np.concatenate([network.tail, network.head[doubled]]).tolist(),
        np.concatenate([network.head, network.tail[doubled]]).tolist(),
        _graph_columns(result),
        _node_columns(result, names),
        _edge_columns(result, doubled),
    )


def merged(own: Columns, added: Columns, reserved: Collection[str] = ()) -> Columns:
    """Both sets of columns. One of the user's whose name is taken gets `input_` in front."""
    columns: Columns = {}
    for name, column in own.items():
        if name in added and column == added[name]:
            continue
        if name in added or name in reserved:
            name = free_name(name, {*own, *added, *reserved, *columns})
        columns[name] = column
    return columns | added


def free_name(name: str, taken: Collection[str]) -> str:
    while name in taken:
        name = f"input_{name}"
    return name


def plain(value: Any) -> Number | str:
    """A number as an int or a float, and anything else as text."""
    if isinstance(value, bool | np.bool_):
        return bool(value)
    if not isinstance(value, str):
        with suppress(ValueError):
            return as_number(value)
    return str(value)


def rows(columns: Sequence[Iterable[str]], count: int) -> Iterator[str]:
    """Each row's pieces of text, joined."""
    return map("".join, zip([""] * count, *columns, strict=True))


def place(x: Any, y: Any) -> tuple[float, float] | None:
    """Coordinates that a program can draw, or None."""
    with suppress(ValueError, OverflowError):
        point = float(as_number(x)), float(as_number(y))
        if all(map(math.isfinite, point)):
            return point
    return None


def _listed(attributes: Mapping[str, Column]) -> Columns:
    return {str(name): _typed(column) for name, column in attributes.items()}


def _typed(column: Column) -> list[Any]:
    """A table's column as numbers where that loses nothing, so 007 stays text."""
    values = list(cells(column))
    if isinstance(column, LazyColumn) and not any(re.match(r"[+-]?0\d", str(v)) for v in values):
        with suppress(ValueError, OverflowError):
            numbers, missing = column.numeric()
            return np.ma.array(numbers, mask=False if missing is None else missing).tolist()
    return values


def _graph_columns(result: Answer) -> Columns:
    added: Columns = {"flow_value": [result.value], "upper_bound": [result.upper_bound]}
    if isinstance(result, FlowResult) and len(result.sources) == len(result.sinks) == 1:
        added |= {"source": [str(result.sources[0])], "sink": [str(result.sinks[0])]}
    own = _listed({name: [value] for name, value in result.network.graph_attributes.items()})
    return merged(own, added, reserved=("source", "sink"))


def _node_columns(result: Answer, names: list[str]) -> Columns:
    added: Columns = {"label": names}
    if isinstance(result, FlowResult):
        added["source_side"] = result.source_side.astype(int).tolist()
        if result.node_in_cut is not None:
            added["in_cut"] = result.node_in_cut.astype(int).tolist()
    own = _listed(result.network.node_attributes)
    if not {"x", "y"} & own.keys():
        own |= drawn_coordinates(own)
    return merged(own, added)


def drawn_coordinates(own: Mapping[str, Column]) -> Columns:
    """`x` and `y`, where Gephi looks for a place, from the drawing or from `pos`."""
    points: Iterable[Any] = ()
    if "graphics" in own:
        points = ((g.get("x"), g.get("y")) if isinstance(g, dict) else () for g in own["graphics"])
    elif "pos" in own:
        points = (p if isinstance(p, list | tuple | np.ndarray) else () for p in own["pos"])
    places = [place(*point) if len(point) == 2 else None for point in points]
    axes = enumerate("xy" if any(places) else "")
    return {name: [p and p[axis] for p in places] for axis, name in axes}


def _edge_columns(result: Answer, doubled: Ints) -> Columns:
    network = result.network
    copied = doubled.tolist()
    own: Columns = {
        name: [*column, *(column[edge] for edge in copied)]
        for name, column in _listed(network.edge_attributes).items()
    }
    added: Columns = {}
    if not _states_capacity(network):
        both = np.concatenate([network.capacity, network.reverse_capacity[doubled]])
        added["capacity"] = both.tolist()
    if isinstance(result, FlowResult):
        return merged(own, added | _flow_columns(result, doubled))
    return merged(own, added | _load_columns(result, doubled))


def _load_columns(result: ConcurrentResult, doubled: Ints) -> Columns:
    """The two arcs of an edge whose directions share a lane both show that lane."""
    names = "load", "utilisation", "price"
    if not np.any(result.network.directed):
        return {name: getattr(result, name).tolist() for name in names}
    lane = result.lanes.of_dart[np.r_[2 * np.arange(result.network.edge_count), 2 * doubled + 1]]
    per_lane = result.lane_load, result.lane_utilisation, result.lane_price
    return {name: lanes[lane].tolist() for name, lanes in zip(names, per_lane, strict=True)}


def _flow_columns(result: FlowResult, doubled: Ints) -> Columns:
    network, table = result.network, edge_table(result)
    added: Columns = {}
    against = result.flow[doubled] < 0
    cut_against = ~result.source_side[network.tail[doubled]]
    for name, moves in {"flow": against, "utilisation": against, "in_cut": cut_against}.items():
        first, second = table[name].copy(), np.where(moves, np.abs(table[name][doubled]), 0)
        first[doubled[moves]] = 0
        added[name] = np.concatenate([first, second]).tolist()
    return added


def _states_capacity(network: Network) -> bool:
    """Whether the user's own attributes include a `capacity` that needs no other knowledge."""
    is_whole_story = network.reverse_column is None and network.zones is None
    return is_whole_story and bool(spellings("capacity", network.edge_attributes))
