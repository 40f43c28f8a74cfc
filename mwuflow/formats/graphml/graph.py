"""GraphML: `<graph edgedefault="directed"> <node id="a"/> <edge source="a" target="b"/> ...`."""

from collections.abc import Mapping
from functools import partial

import numpy as np

from mwuflow.arrays import Bools, Ints
from mwuflow.formats.graphml.columns import BOOLEANS, data_columns, read_keys
from mwuflow.formats.graphml.elements import Document
from mwuflow.formats.node_ids import find_ends, index_ids
from mwuflow.formats.text import Text
from mwuflow.network.columns import Column, cells, spellings
from mwuflow.network.network import Network
from mwuflow.network.nodes import FileNodes

_UNSTATED = -1
_EDGE_DEFAULTS = {"directed": 1, "undirected": 0}


def read_graphml(text: Text) -> Network:
    document = Document(text)
    graphs, nodes, edges = document.graphs, document.nodes, document.edges
    if not graphs.offsets:
        raise text.error("there is no <graph> inside a <graphml> element: export it as GraphML")
    index = index_ids(document.ids, text.row_error(nodes.offsets))
    tail = find_ends(index, "source", document.sources, text.row_error(edges.offsets))
    head = find_ends(index, "target", document.targets, text.row_error(edges.offsets))
    directed, keys = _direction(document), read_keys(document)
    graphs.own.clear()
    doubt = _drawn_otherwise(document, directed)
    about = data_columns(keys, "graph", graphs)
    node_columns = data_columns(keys, "node", nodes)
    return Network(
        FileNodes(document.ids, _labels(node_columns, document.ids)),
        tail,
        head,
        None if doubt else directed,
        data_columns(keys, "edge", edges),
        node_columns,
        {name: value for name in about if (value := cells(about[name][:1])[0]) is not None},
        direction_doubt=doubt,
        file=text.file,
        line_of_edge=partial(text.line_of, edges.offsets),
    )


def _labels(columns: Mapping[str, Column], ids: list[str]) -> list[str | None] | None:
    names = ["label"] if "label" in columns else spellings("label", columns)
    # Cytoscape and igraph make up the ids, and keep the user's in `name`.
    if "name" in columns and ("SUID" in columns or all(n == f"n{i}" for i, n in enumerate(ids))):
        names.append("name")
    if not names:
        return None
    return [None if label is None else str(label) for label in cells(columns[names[0]])]


def _direction(document: Document) -> bool | Bools | None:
    """An edge's own `directed`, or else the `edgedefault` of the nearest graph around it."""
    text, graphs, edges = document.text, document.graphs, document.edges
    default: list[int] = []
    for row, outer in enumerate(graphs.holders):
        if (word := graphs.own["edgedefault"].get(row)) is None:
            default.append(default[outer] if row else _UNSTATED)
        elif (meaning := _EDGE_DEFAULTS.get(word.strip().lower())) is not None:
            default.append(meaning)
        else:
            cause = f"edgedefault is {word[:40]!r}: write directed or undirected"
            raise text.error(cause, graphs.offsets[row])
    if not edges.offsets:
        return default[0] == 1
    stated: Ints = np.array(default, np.int8)[np.asarray(edges.holders)]
    for row, word in edges.own.pop("directed", {}).items():
        if (flag := BOOLEANS.get(word.strip().lower())) is None:
            raise text.error(f"directed is {word[:40]!r}: write true or false", edges.offsets[row])
        stated[row] = flag
    if stated.max() == _UNSTATED:
        return None
    if stated.min() == _UNSTATED:
        cause = 'the graph does not state its direction: add edgedefault="directed" or "undirected"'
        raise text.error(cause, graphs.offsets[edges.holders[stated.argmin()]])
    return stated.astype(bool) if stated.min() != stated.max() else bool(stated[0])


def _drawn_otherwise(document: Document, directed: bool | Bools | None) -> tuple[str, int] | None:
    """yEd saves every graph as directed, whatever its arrowheads show."""
    one_way = np.broadcast_to(False if directed is None else directed, len(document.sources))
    for row in document.unlike_arcs:
        if one_way[row]:
            cause = "this edge is saved as one-way, but its arrowheads say otherwise"
            return cause, document.text.line_of(document.edges.offsets, row)
    return None
