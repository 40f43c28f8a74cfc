"""GML: `graph [ node [ id 1 label "a" ] edge [ source 1 target 2 capacity 5 ] ]`."""

from collections.abc import Sequence
from functools import cached_property
from typing import Any

import numpy as np

from mwuflow.arrays import Bools, Ints
from mwuflow.errors import InputError
from mwuflow.formats.gml_syntax import ROOT, Tree, parse_tree
from mwuflow.formats.gml_values import BlockColumns, as_dict, blocks, fields, spelled, values
from mwuflow.formats.text import Text
from mwuflow.network.network import Network
from mwuflow.network.nodes import FileNodes

_DIRECTED = {"0": False, "1": True, "false": False, "true": True}


def read_gml(text: Text) -> Network:
    tree = parse_tree(text)
    graph = _graph_block(tree)
    nodes = BlockColumns(tree, _members(tree, graph, "node", "id"), hidden=("id",))
    edges = BlockColumns(
        tree, _members(tree, graph, "edge", "source"), hidden=("source", "target", "directed")
    )
    ids = _NodeIds(nodes)
    tail, head = ids.find(edges, "source"), ids.find(edges, "target")
    return Network(
        FileNodes(ids.listed, _labels(nodes)),
        tail,
        head,
        _direction(tree, graph, edges),
        edges,
        nodes,
        _graph_attributes(tree, graph, nodes.rows, edges.rows),
        file=text.file,
        line_of_edge=fields(tree, edges.rows).line,
    )


def _error(tree: Tree, entry: int, cause: str) -> InputError:
    return tree.text.error(cause, tree.start[entry])


def _graph_block(tree: Tree) -> int:
    graphs = blocks(tree, "graph")
    graphs = graphs[tree.parent[graphs] == ROOT]
    if not len(graphs):
        raise tree.text.error("there is no 'graph [ ... ]' block: if this is not GML, use --format")
    if len(graphs) > 1:
        raise _error(tree, graphs[1], "a second graph starts here: give each a file of its own")
    return int(graphs[0])


def _members(tree: Tree, graph: int, kind: str, telling_key: str) -> Ints:
    """The graph's node or edge blocks. One that lies elsewhere would be lost, so is refused."""
    found = blocks(tree, kind)
    inside = tree.parent[found] == graph
    if not inside.all():
        strays, _ = BlockColumns(tree, found[~inside], hidden=()).entries(telling_key)
        if len(strays):
            cause = f"this {kind} is not directly inside the graph: move it, or check the brackets"
            raise _error(tree, strays[0], cause)
    return found[inside]


def _graph_attributes(tree: Tree, graph: int, nodes: Ints, edges: Ints) -> dict[str, Any]:
    is_attribute = tree.parent == graph
    is_attribute[nodes] = is_attribute[edges] = False
    return as_dict(tree, np.flatnonzero(is_attribute))


class _NodeIds:
    """Finds nodes by id. Integers compare as numbers, and anything else as text."""

    def __init__(self, nodes: BlockColumns) -> None:
        self._ids = _required(nodes, "node", "id")
        self._order = np.argsort(self._ids, kind="stable").astype(np.int32)
        self._sorted = self._ids[self._order]
        repeats = self._order[1:][self._sorted[1:] == self._sorted[:-1]]
        if len(repeats):
            row = repeats.min()
            cause = f"a second node has the id {self._ids[row]!s:.60}: give each its own"
            raise _error(nodes.tree, nodes.rows[row], cause)

    @cached_property
    def listed(self) -> Sequence[Any]:
        ids = self._ids
        if ids.dtype.kind == "i" and len(ids) and (np.diff(ids) == 1).all():
            return range(int(ids[0]), int(ids[-1]) + 1)
        return ids.tolist()

    def find(self, edges: BlockColumns, end: str) -> Ints:
        wanted = _required(edges, "edge", end)
        if isinstance(self.listed, range) and wanted.dtype.kind == "i":
            known = (self._ids[0] <= wanted) & (wanted <= self._ids[-1])
            found = np.where(known, (wanted - self._ids[0]).astype(np.int32), -1)
        elif self._ids.dtype.kind == wanted.dtype.kind == "i" and len(self._ids):
            places = np.searchsorted(self._sorted[:-1], wanted)
            found = np.where(self._sorted[places] == wanted, self._order[places], -1)
        else:
            position = {str(name): row for row, name in enumerate(self._ids.tolist())}
            found = np.array([position.get(str(name), -1) for name in wanted.tolist()], np.int32)
        if found.min(initial=0) < 0:
            row = found.argmin()
            cause = f"the edge's {end}, {wanted[row]!s:.60}, is no node's id"
            raise _error(edges.tree, edges.rows[row], f"{cause}: correct it, or add that node")
        return found


def _required(table: BlockColumns, kind: str, name: str) -> Any:
    """The ids under a key that each block must have once: machine integers, or else strings."""
    entries, rows = table.entries(name)
    if not np.array_equal(table.tree.parent[entries], table.rows):
        counts = np.bincount(rows, minlength=len(table.rows))
        row = np.argmax(counts != 1)
        amount = "more than one" if counts[row] else "no"
        cause = f"this {kind} has {amount} {name}: give it exactly one"
        raise _error(table.tree, table.rows[row], cause)
    numbers = fields(table.tree, entries).numbers()
    if numbers is not None and numbers.dtype.kind == "i":
        return numbers
    return np.array([_id_text(value) for value in values(table.tree, entries)], object)


def _id_text(value: Any) -> str:
    return str(int(value) if isinstance(value, float) and value.is_integer() else value)


def _labels(nodes: BlockColumns) -> list[str | None] | None:
    if "label" not in nodes:
        return None
    return [label if isinstance(label, str) else None for label in nodes["label"]]


def _direction(tree: Tree, graph: int, edges: BlockColumns) -> bool | Bools:
    """The graph's `directed`, which an edge's own overrides."""
    stated = spelled(tree, "directed")
    stated = stated[tree.parent[stated] == graph]
    flags = _flags(tree, stated)
    if len(set(flags)) > 1:
        raise _error(tree, stated[-1], "the graph is both directed and not: keep one 'directed'")
    entries, rows = edges.entries("directed")
    if not len(entries):
        return any(flags)
    directed = np.full(len(edges.rows), any(flags))
    directed[rows] = _flags(tree, entries)
    return directed if directed.any() != directed.all() else bool(directed[0])


def _flags(tree: Tree, entries: Ints) -> list[bool]:
    words = [word.strip('"').lower() for word in fields(tree, entries).words()]
    for entry, word in zip(entries, words, strict=True):
        if word not in _DIRECTED:
            raise _error(tree, entry, f"'directed' is {word[:40]!r}: write 1 or 0")
    return [_DIRECTED[word] for word in words]
