"""GML: `graph [ node [ id 1 label "a" ] edge [ source 1 target 2 capacity 5 ] ]`."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from mwuflow.arrays import Bools, Ints
from mwuflow.formats.fields import Fields, number_or_word
from mwuflow.formats.gml.syntax import OPEN, ROOT, Tree, parse_tree
from mwuflow.formats.gml.values import Blocks, as_dict, as_text, blocks, fields, grouped, spelled
from mwuflow.formats.node_ids import find_ends, index_ids
from mwuflow.formats.text import Text
from mwuflow.network.columns import spellings
from mwuflow.network.network import Network
from mwuflow.network.nodes import FileNodes

_DIRECTED = {"0": False, "1": True, "false": False, "true": True}


def read_gml(text: Text) -> Network:
    tree = parse_tree(text)
    graph = _graph_block(tree)
    nodes = Blocks(tree, _members(tree, graph, "node", "id"))
    edges = Blocks(tree, _members(tree, graph, "edge", "source"))
    ids, tail, head = _ids_and_ends(nodes, edges)
    is_attribute = tree.parent == graph
    is_attribute[nodes.rows] = is_attribute[edges.rows] = False
    return Network(
        FileNodes(ids, _labels(nodes)),
        tail,
        head,
        _direction(tree, graph, edges),
        edges.columns(hidden=["source", "target", *spellings("directed", edges.by_key)]),
        nodes.columns(hidden=["id"]),
        as_dict(tree, np.flatnonzero(is_attribute)),
        file=text.file,
        line_of_edge=fields(tree, edges.rows).line,
    )


def _graph_block(tree: Tree) -> int:
    graphs = blocks(tree, "graph")
    graphs = graphs[tree.parent[graphs] == ROOT]
    if not len(graphs):
        raise tree.text.error("there is no 'graph [ ... ]' block: if this is not GML, use --format")
    if len(graphs) > 1:
        raise tree.error(graphs[1], "a second graph starts here: give each a file of its own")
    return int(graphs[0])


def _members(tree: Tree, graph: int, kind: str, telling_key: str) -> Ints:
    """The graph's node or edge blocks. One that lies elsewhere would be lost, so is refused."""
    found = blocks(tree, kind)
    inside = tree.parent[found] == graph
    if not inside.all():
        strays, _ = Blocks(tree, found[~inside]).entries(telling_key)
        if len(strays):
            cause = f"this {kind} is not directly inside the graph: move it, or check the brackets"
            raise tree.error(strays[0], cause)
    return found[inside]


def _ids_and_ends(nodes: Blocks, edges: Blocks) -> tuple[Sequence[Any], Ints, Ints]:
    """Ids are text as written, so 1.1 and 1.10 are two nodes."""
    spans = _required(nodes, "node", "id")
    ends = {end: _required(edges, "edge", end) for end in ("source", "target")}
    numbers = spans.plain_integers()
    if numbers is not None and len(numbers):
        order = np.argsort(numbers, kind="stable").astype(np.int32)
        rising = numbers[order]
        tail, head = (_find_integers(rising, order, wanted) for wanted in ends.values())
        if tail is not None and head is not None and np.diff(rising).all():
            in_step = (np.diff(numbers) == 1).all()
            return range(rising[0], rising[-1] + 1) if in_step else numbers.tolist(), tail, head
    ids, error = list(map(as_text, spans.words())), spans.text.row_error
    index = index_ids(ids, error(spans.start))
    names = {end: list(map(as_text, wanted.words())) for end, wanted in ends.items()}
    if strays := set().union(*names.values()).difference(index):
        # 1.0 means the node 1, unless another is worth 1 too.
        by_value = grouped(map(number_or_word, ids), range(len(ids)))
        index |= {n: row for n in strays if type(row := by_value.get(number_or_word(n))) is int}
    tail, head = (find_ends(index, end, names[end], error(ends[end].start)) for end in ends)
    return ids, tail, head


def _find_integers(rising: Ints, order: Ints, ends: Fields) -> Ints | None:
    """The nodes with these ids, if all are plain integers and known."""
    if (wanted := ends.plain_integers()) is None:
        return None
    if rising[-1] - rising[0] == len(rising) - 1:
        places = np.clip(wanted - rising[0], 0, len(rising) - 1)
    else:
        places = np.searchsorted(rising[:-1], wanted)
    return order[places] if np.array_equal(rising[places], wanted) else None


def _required(table: Blocks, kind: str, name: str) -> Fields:
    """The values of a key that each block must have once."""
    entries, rows = table.entries(name)
    if not np.array_equal(table.tree.parent[entries], table.rows):
        counts = np.bincount(rows, minlength=len(table.rows))
        row = np.argmax(counts != 1)
        amount = "more than one" if counts[row] else "no"
        cause = f"this {kind} has {amount} {name}: give it exactly one"
        raise table.tree.error(table.rows[row], cause)
    return fields(table.tree, entries)


def _labels(nodes: Blocks) -> list[str | None] | None:
    tree, key = nodes.tree, "label"
    if key not in nodes.by_key:
        # igraph makes up the ids. It always writes this Version, but the Creator may be the user's.
        top = np.flatnonzero(tree.parent == ROOT)[1:]
        about = as_dict(tree, top[tree.text.codes[tree.start[top]] != OPEN])
        from_igraph = "igraph" in str(about.get("Creator")) or about.get("Version") == 1
        if not from_igraph or (key := "name") not in nodes.by_key:
            return None
    entries, rows = nodes.entries(key)
    labels: list[str | None] = [None] * len(nodes.rows)
    for entry, row, word in zip(entries, rows.tolist(), fields(tree, entries).words(), strict=True):
        label = None if word[0] == "[" else as_text(word)
        if labels[row] not in (None, label):
            raise tree.error(entry, f"this node has a second {key}: keep one")
        labels[row] = label
    return labels


def _direction(tree: Tree, graph: int, edges: Blocks) -> bool | Bools:
    """The graph's `directed`, which an edge's own overrides."""
    entries = spelled(tree, "directed")
    if len(outside := entries[tree.parent[entries] == ROOT]):
        raise tree.error(outside[0], "'directed' is outside the graph: move it into 'graph [ ]'")
    entries = entries[np.isin(tree.parent[entries], np.append(edges.rows, graph))]
    stated: dict[int, bool] = {}
    owners, words = tree.parent[entries].tolist(), fields(tree, entries).words()
    for entry, owner, word in zip(entries, owners, words, strict=True):
        if (flag := _DIRECTED.get(word.strip('"').lower())) is None:
            raise tree.error(entry, f"'directed' is {word[:40]!r}: write 1 or 0")
        if stated.setdefault(owner, flag) != flag:
            raise tree.error(entry, "this is both directed and not: keep one 'directed'")
    default = stated.pop(graph, False)
    if not stated:
        return default
    directed = np.full(len(edges.rows), default)
    directed[np.searchsorted(edges.rows, list(stated))] = list(stated.values())
    return directed if directed.any() != directed.all() else bool(directed[0])
