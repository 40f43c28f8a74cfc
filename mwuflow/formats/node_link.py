"""networkx's node-link JSON: `{"directed": true, "nodes": [{"id": 1}], "edges": [{...}]}`."""

from collections.abc import Hashable
from functools import partial
from typing import Any, NamedTuple

import numpy as np

from mwuflow.arrays import Ints
from mwuflow.errors import InputError
from mwuflow.formats.json_text import line_of_item, parse_json
from mwuflow.formats.node_ids import find_ends, index_ids, pair_codes
from mwuflow.formats.text import Text
from mwuflow.network.columns import row_columns
from mwuflow.network.network import Network
from mwuflow.network.nodes import FileNodes


class _Records(NamedTuple):
    """The objects in one of the document's lists."""

    text: Text
    key: str
    rows: list[dict[str, Any]]

    def error(self, row: int, complaint: str) -> InputError:
        cause = f"{self.key}[{row}]: {complaint}"  # the whole file is often one line
        return InputError(cause, self.text.file, line_of_item(self.text, self.key, row))

    def take(self, name: str) -> list[Any]:
        """Remove the node id that each row holds under this name."""
        ids = [row.pop(name, None) for row in self.rows]
        if set(map(type, ids)) <= {int, str}:
            return ids
        if None in ids:
            raise self.error(ids.index(None), f'there is no "{name}": add it')
        return list(map(_hashable, ids))


def read_node_link(text: Text) -> Network:
    document = parse_json(text)
    nodes, edges = _records(text, document, "nodes"), _records(text, document, "edges", "links")
    directed = _flag(text, document, "directed")
    sources, targets = edges.take("source"), edges.take("target")
    ids = _node_ids(nodes, ends_are_text=bool(sources) and isinstance(sources[0], str))
    # An escape can spell half a character, which no output could hold.
    names = [str(node).encode(errors="backslashreplace").decode() for node in ids]
    index = index_ids(ids, nodes.error)  # 1 and 1.0 are one id
    index_ids(names, nodes.error)  # and 1 and "1" would be one name
    tail = find_ends(index, "source", sources, edges.error)
    head = find_ends(index, "target", targets, edges.error)
    if _flag(text, document, "multigraph") is False:
        _refuse_repeats(edges, pair_codes(tail, head, ordered=directed is not False))
    graph = document.get("graph")
    return Network(
        FileNodes(names),
        tail,
        head,
        directed,
        row_columns(edges.rows),
        row_columns(nodes.rows),
        graph if isinstance(graph, dict) else {},
        file=text.file,
        line_of_edge=partial(line_of_item, text, edges.key),
    )


def _records(text: Text, document: Any, *keys: str) -> _Records:
    found = [key for key in keys if isinstance(document, dict) and key in document]
    if len(found) != 1 or not isinstance(document[found[0]], list):
        needs = 'a list of "nodes", and one of either "edges" or "links"'
        raise text.error(f"this is not a node-link graph as networkx writes it, with {needs}")
    records = _Records(text, found[0], document[found[0]])
    if set(map(type, records.rows)) - {dict}:
        row = [type(row) is dict for row in records.rows].index(False)
        raise records.error(row, "this is not an object: write its keys and values between braces")
    return records


def _flag(text: Text, document: dict[str, Any], name: str) -> bool | None:
    value = document.get(name)
    if value not in (None, True, False):
        raise text.error(f'"{name}" is {value!r:.40}: write true or false, without quotes')
    return None if value is None else bool(value)


def _hashable(value: Any) -> Hashable:
    """JSON has turned a tuple, such as a grid's node, into a list."""
    if isinstance(value, list):
        return tuple(map(_hashable, value))
    return str(value) if isinstance(value, dict) else value


def _node_ids(nodes: _Records, ends_are_text: bool) -> list[Any]:
    """D3's files have no ids: edges give their nodes' names, or else their places in the list."""
    columns = row_columns(nodes.rows)
    if "id" in columns:
        return nodes.take("id")
    if ends_are_text and "name" in columns:
        return nodes.take("name")
    places = {str(place): place for place in range(len(nodes.rows))}
    for row, node in enumerate(nodes.rows):
        if places.get(str(node.get("name")), row) != row:
            complaint = f"the name {node['name']!r} is also another node's place"
            raise nodes.error(row, f'{complaint}: give each node the "id" that its edges use')
    return list(places.values())


def _refuse_repeats(edges: _Records, pairs: Ints) -> None:
    """networkx would keep the last of them, where other formats add them up."""
    ordered = np.sort(pairs)
    if len(repeated := ordered[1:][ordered[1:] == ordered[:-1]]):
        raise edges.error(
            int(np.flatnonzero(pairs == repeated[0])[1]),
            'this repeats an edge: remove it, or set "multigraph" to true to count both',
        )
