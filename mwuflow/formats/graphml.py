"""GraphML: `<graph edgedefault="directed"> <node id="a"/> <edge source="a" target="b"/> ...`."""

import re

import numpy as np

from mwuflow.arrays import Bools, Ints
from mwuflow.formats import graphml_syntax as xml
from mwuflow.formats.graphml_data import DataColumns, boolean, read_keys
from mwuflow.formats.graphml_syntax import NAMES, Tree, parse_tree
from mwuflow.formats.graphml_values import (
    attributes_of,
    by_text,
    fields,
    owned,
    required,
    spelled_like,
    texts,
)
from mwuflow.formats.text import Text
from mwuflow.network.columns import cells, spellings
from mwuflow.network.network import Network
from mwuflow.network.nodes import FileNodes

_UNSTATED = -1
_EDGE_DEFAULTS = {"directed": 1, "undirected": 0}
_HOLDERS = {
    xml.NODE: [xml.GRAPH],
    xml.EDGE: [xml.GRAPH],
    xml.GRAPH: [xml.GRAPHML, xml.NODE, xml.EDGE],
    xml.DEFAULT: [xml.KEY],
}


def read_graphml(text: Text) -> Network:
    tree = parse_tree(text)
    graph = _outer_graph(tree)
    _check_places(tree)
    keys, nodes, edges = read_keys(tree), tree.all(xml.NODE), tree.all(xml.EDGE)
    id_entries = required(tree, xml.ID, nodes)
    ids = _distinct_ids(tree, id_entries)
    tail, head = (_ends(tree, edges, end, id_entries, ids) for end in (xml.SOURCE, xml.TARGET))
    node_columns = DataColumns(tree, keys, "node", nodes)
    about = {name: cells(c)[0] for name, c in DataColumns(tree, keys, "graph", graph).items()}
    return Network(
        FileNodes(ids, _labels(node_columns, ids)),
        tail,
        head,
        _direction(tree, edges),
        DataColumns(tree, keys, "edge", edges),
        node_columns,
        {name: value for name, value in about.items() if value is not None},
        file=text.file,
        line_of_edge=fields(tree, edges).line,
    )


def _outer_graph(tree: Tree) -> Ints:
    graphs, _ = owned(tree, xml.GRAPH, tree.all(xml.GRAPHML))
    if not len(graphs):
        raise tree.text.error(
            "there is no <graph> inside a <graphml> element: export the graph as GraphML"
        )
    if len(graphs) > 1:
        raise tree.error(graphs[1], "a second graph starts here: give each a file of its own")
    return graphs


def _check_places(tree: Tree) -> None:
    """Refuse whatever would otherwise be lost in silence."""
    if len(unknown := tree.all(xml.UNKNOWN)):
        data = tree.text.data
        tag = data[data.rindex(b"<", 0, tree.start[unknown[0]]) : tree.start[unknown[0]]]
        name = re.split(r"[\s/>]", tag.decode())[0][:40]
        cause = f"{name}> cannot be read: use <node>, <edge> with two ends, and <data> for values"
        raise tree.error(unknown[0], cause)
    for kind, holders in _HOLDERS.items():
        found = tree.all(kind)
        if len(strays := found[~np.isin(tree.kind[tree.parent[found]], holders)]):
            cause = f"this <{NAMES[kind]}> is not directly inside a <{NAMES[holders[0]]}>: move it"
            raise tree.error(strays[0], cause)


def _distinct_ids(tree: Tree, entries: Ints) -> list[str]:
    ids = list(texts(tree, entries))
    if len(set(ids)) < len(ids):
        seen = set()
        for entry, name in zip(entries, ids, strict=True):
            if name in seen:
                raise tree.error(
                    entry, f"a second node has the id {name[:60]!r}: give each its own"
                )
            seen.add(name)
    return ids


def _ends(tree: Tree, edges: Ints, end: int, id_entries: Ints, ids: list[str]) -> Ints:
    entries = required(tree, end, edges)
    found = spelled_like(tree, id_entries, entries)
    if len(missed := np.flatnonzero(found < 0)):  # `&#252;` and `ü` are the same id
        position = {name: node for node, name in enumerate(ids)}
        for edge, name in zip(missed, texts(tree, entries[missed]), strict=True):
            if name not in position:
                cause = f"the edge's {NAMES[end]}, {name[:60]!r}, is no node's id"
                raise tree.error(entries[edge], f"{cause}: correct it, or add that node")
            found[edge] = position[name]
    return found


def _labels(columns: DataColumns, ids: list[str]) -> list[str | None] | None:
    names = ["label"] if "label" in columns else spellings("label", columns)
    # Cytoscape and igraph make up the ids, and keep the user's in `name`.
    if "name" in columns and ("SUID" in columns or all(n == f"n{i}" for i, n in enumerate(ids))):
        names.append("name")
    if not names:
        return None
    return [None if label is None else str(label) for label in cells(columns[names[0]])]


def _direction(tree: Tree, edges: Ints) -> bool | Bools | None:
    """An edge's own `directed`, or else the `edgedefault` of the nearest graph around it."""
    graphs = tree.all(xml.GRAPH)
    default: dict[int, int] = {}
    for graph in graphs.tolist():
        word = attributes_of(tree, graph).get("edgedefault")
        if word is None:
            default[graph] = default.get(tree.parent[tree.parent[graph]], _UNSTATED)
        elif (meaning := _EDGE_DEFAULTS.get(word.strip().lower())) is not None:
            default[graph] = meaning
        else:
            raise tree.error(graph, f"edgedefault is {word[:40]!r}: write directed or undirected")
    stated = np.array(list(default.values()), np.int8)[np.searchsorted(graphs, tree.parent[edges])]
    entries, rows = owned(tree, xml.DIRECTED, edges)
    for word, places in by_text(tree, entries):
        if (flag := boolean(word)) is None:
            raise tree.error(entries[places[0]], f"directed is {word[:40]!r}: write true or false")
        stated[rows[places]] = flag
    if not len(edges):
        return default[graphs[0]] == 1
    if stated.max() == _UNSTATED:
        return None
    if stated.min() == _UNSTATED:
        cause = 'the graph does not state its direction: add edgedefault="directed" or "undirected"'
        raise tree.error(tree.parent[edges[stated.argmin()]], cause)
    return stated.astype(bool) if stated.min() != stated.max() else bool(stated[0])
