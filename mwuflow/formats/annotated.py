"""The user's graph with an answer added, as plain rows for the GML and GraphML writers."""

import math
from collections.abc import Collection, Mapping
from contextlib import suppress
from itertools import count
from typing import Any, NamedTuple

import numpy as np

from mwuflow.arrays import Ints, Numbers
from mwuflow.errors import InputError
from mwuflow.maxflow.result import FlowResult
from mwuflow.maxflow.table import edge_table, edge_terms
from mwuflow.multicommodity.result import LOAD_COLUMNS, ConcurrentResult
from mwuflow.network.columns import Column, as_number, cells, entries
from mwuflow.network.nodes import FileNodes

Answer = FlowResult | ConcurrentResult
Row = dict[str, Any]


class Annotated(NamedTuple):
    directed: bool
    has_parallel_edges: bool
    ids: list[str]
    ends: list[tuple[int, int]]
    graph: Row
    nodes: list[Row]  # `label` holds the name
    edges: list[Row]


def annotated(result: Answer) -> Annotated:
    network = result.network
    names = network.nodes.boxed(as_text=True).tolist()
    if len(set(names)) < len(names):
        raise InputError("two nodes have the same name as text, like 1 and '1': rename one")
    ids = list(map(str, network.nodes.ids)) if isinstance(network.nodes, FileNodes) else names
    ids = ids if len(set(ids)) == len(ids) else names
    directed = bool(np.any(network.directed))
    # Few programs read mixed directions, so among arcs a two-way edge becomes two.
    doubled = np.flatnonzero((network.reverse_capacity > 0) & directed)
    ends = list(zip(network.tail.tolist(), network.head.tolist(), strict=True))
    ends += [ends[edge][::-1] for edge in doubled]
    edges = _rows(network.edge_attributes, network.edge_count)
    edges += [edges[edge].copy() for edge in doubled]
    add(edges, "capacity", np.r_[network.capacity, network.reverse_capacity[doubled]].tolist())
    for name, column in _edge_columns(result, doubled).items():
        add(edges, name, column.tolist())
    links = ends if directed else [(min(pair), max(pair)) for pair in ends]
    if parallel := len(set(links)) < len(links):  # networkx tells them apart by `key`
        keys = [edge.get("key") for edge in edges]
        if None in keys or len(set(zip(links, map(str, keys), strict=True))) < len(links):
            vacate(edges, "key")
    return Annotated(directed, parallel, ids, ends, _graph(result), _nodes(result, names), edges)


def add(rows: list[Row], name: str, values: list[Any]) -> None:
    """Give each row a value, without losing different ones that the user has under this name."""
    own = (row.get(name) for row in rows)
    if [value for value in own if isinstance(value, int | float | str)] != values:
        vacate(rows, name)
    for row, value in zip(rows, values, strict=True):
        row[name] = value


def vacate(rows: list[Row], *names: str) -> None:
    """Put `input_` in front of these names."""
    for name in names:
        if owners := [row for row in rows if name in row]:
            spare = free_name(name, set().union(*rows))
            for row in owners:
                row[spare] = row.pop(name)


def free_name(name: str, taken: Collection[str]) -> str:
    while name in taken:
        name = f"input_{name}"
    return name


def plain(value: Any) -> Any:
    """Ints, floats, bools and text, in lists, which may have gaps, and in dicts by name."""
    if type(value) in (int, float, str, bool):
        return value
    if isinstance(value, dict):
        return {str(key): plain(item) for key, item in value.items() if item is not None}
    if isinstance(value, list | tuple) or (isinstance(value, np.ndarray) and value.ndim):
        return [None if item is None else plain(item) for item in value]
    with suppress(ValueError):
        if not isinstance(value, str):
            return bool(value) if isinstance(value, np.bool_) else as_number(value)
    return str(value)


def place(point: Any, keys: str = "xy") -> tuple[float, float] | None:
    """Coordinates that a program can draw, from a pair or from these keys of a dict, or None."""
    with suppress(ValueError, OverflowError, TypeError):
        pair = map(point.get, keys) if isinstance(point, dict) else point
        x, y = (float(as_number(value)) for value in pair)
        return (x, y) if math.isfinite(x + y) and not isinstance(point, str) else None
    return None


def _rows(attributes: Mapping[str, Column], length: int) -> list[Row]:
    rows: list[Row] = [{} for _ in range(length)]
    for name in attributes:
        owners, column = entries(attributes, name)
        for row, value in zip(count() if owners is None else owners, cells(column), strict=False):
            if value is not None:
                rows[row][str(name)] = plain(value)
    return rows


def _graph(result: Answer) -> Row:
    added: Row = {"flow_value": result.value, "upper_bound": result.upper_bound}
    if isinstance(result, FlowResult):
        unlimited = result.supply is None and result.demand is None
        if unlimited and len(result.sources) == len(result.sinks) == 1:
            added |= {"source": str(result.sources[0]), "sink": str(result.sinks[0])}
        if result.cost is not None:
            added["flow_cost"] = result.cost
    if result.network.node_capacity is not None:
        added["node_capacity"] = "capacity"
    rows = _rows({name: [value] for name, value in result.network.graph_attributes.items()}, 1)
    vacate(
        rows,
        *(name for name in ("source", "sink", "node_capacity", "flow_cost") if name not in added),
    )
    for name, value in added.items():
        add(rows, name, [value])
    return rows[0]


def _nodes(result: Answer, names: list[str]) -> list[Row]:
    nodes = _rows(result.network.node_attributes, len(names))
    if not any("x" in node or "y" in node for node in nodes):  # where Gephi looks for a place
        for node in nodes:
            if point := place(node.get("graphics")) or place(node.get("pos")):
                node["x"], node["y"] = point
    add(nodes, "label", names)
    if result.network.node_capacity is not None:
        add(nodes, "capacity", result.network.node_capacity.tolist())
    if isinstance(result, FlowResult):
        add(nodes, "source_side", result.side.astype(int).tolist())
        for name, amounts in {"supply": result.supply, "demand": result.demand}.items():
            if amounts is not None:
                add(nodes, name, amounts.tolist())
        if result.delivery is not None:
            add(nodes, "supplied", result.supplied.array.tolist())
            add(nodes, "delivered", result.delivered.array.tolist())
        if result.node_in_cut is not None:
            add(nodes, "in_cut", result.node_in_cut.astype(int).tolist())
    return nodes


def _edge_columns(result: Answer, doubled: Ints) -> dict[str, Numbers]:
    network = result.network
    if isinstance(result, ConcurrentResult):
        if not np.any(network.directed):
            return {name: getattr(result, name) for name in LOAD_COLUMNS}
        # The two arcs of an edge whose directions share a lane both show that lane.
        lane = result.lanes.of_dart[np.r_[2 * np.arange(network.edge_count), 2 * doubled + 1]]
        return {name: getattr(result, f"lane_{name}")[lane] for name in LOAD_COLUMNS}
    table, columns = edge_table(result), {}
    against, cut_against = result.flow[doubled] < 0, ~result.side[network.tail[doubled]]
    for name, moves in {"flow": against, "utilisation": against, "in_cut": cut_against}.items():
        columns[name] = np.r_[table[name], np.where(moves, np.abs(table[name][doubled]), 0)]
        columns[name][doubled[moves]] = 0
    return columns | {name: np.r_[x, x[doubled]] for name, x in edge_terms(network).items()}
