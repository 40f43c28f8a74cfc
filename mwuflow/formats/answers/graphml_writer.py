"""An answer as GraphML: plain data for Gephi and networkx, and a drawing for yEd."""

import json
import re
from collections.abc import Iterator, Sequence
from typing import Any, TextIO

from mwuflow.formats.answers.annotated import (
    Answer,
    Columns,
    annotated,
    free_name,
    place,
    plain,
    rows,
)

_OPENING = """<?xml version="1.0" encoding="UTF-8"?>
<graphml xmlns="http://graphml.graphdrawing.org/xmlns" xmlns:y="http://www.yworks.com/xml/graphml">
  <key id="drawing" for="node" yfiles.type="nodegraphics"/>
"""
_NEEDS_ENTITY = re.compile(r'[&<>"\t\n\r]')
_NOT_IN_XML = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ufffe\uffff]")
_JAVA_SPELLINGS = {"inf": "Infinity", "-inf": "-Infinity", "nan": "NaN"}
_NODE_SIZE = 30.0


def write_graphml(stream: TextIO, result: Answer) -> None:
    graph = annotated(result)
    ids = list(map(_escaped, graph.ids))
    stream.write(_OPENING)
    about = _declare(stream, "graph", graph.graph, 1)
    nodes = _declare(stream, "node", graph.nodes, len(ids))
    edges = _declare(stream, "edge", graph.edges, len(graph.tail))
    stream.write(f'  <graph edgedefault="{"directed" if graph.directed else "undirected"}">\n')
    stream.writelines(about)
    # The drawing comes first, so that networkx lets the data override its x, y and label.
    for node, drawing, data in zip(ids, _drawings(graph.nodes), nodes, strict=True):
        stream.write(f'    <node id="{node}">\n{drawing}{data}    </node>\n')
    # With no ids, networkx tells parallel edges apart by their `key`, and drops those sharing one.
    for edge, (u, v, data) in enumerate(zip(graph.tail, graph.head, edges, strict=True)):
        name = f' id="e{edge}"' if "key" in graph.edges else ""
        stream.write(f'    <edge{name} source="{ids[u]}" target="{ids[v]}">\n{data}    </edge>\n')
    stream.write("  </graph>\n</graphml>\n")


def _declare(stream: TextIO, domain: str, columns: Columns, count: int) -> Iterator[str]:
    """Write the keys of the columns, and return the data elements of each row."""
    data = []
    for number, (name, column) in enumerate(_flat(columns).items()):
        if not set(map(type, column)) <= {int, float, str, type(None)}:
            column = [None if value is None else _scalar(value) for value in column]
        key, kind = f"{domain[0]}{number}", _type(column)
        stream.write(
            f'  <key id="{key}" for="{domain}" attr.name="{_escaped(name)}" attr.type="{kind}"/>\n'
        )
        data.append(_data(key, kind, column))
    return rows(data, count)


def _flat(columns: Columns) -> Columns:
    """GraphML has no nested values, so a column of dicts becomes `graphics.x` and the like."""
    flat: Columns = {}
    for name, column in columns.items():
        if not all(value is None or isinstance(value, dict) for value in column):
            flat[name] = column
            continue
        for inner in dict.fromkeys(key for value in column for key in value or ()):
            values = [(value or {}).get(inner) for value in column]
            flat[free_name(f"{name}.{inner}", {*columns, *flat})] = values
    return flat


def _scalar(value: Any) -> Any:
    if isinstance(value, dict | list | tuple):
        return json.dumps(value, ensure_ascii=False, default=plain, skipkeys=True)
    return plain(value)


def _type(column: Sequence[Any]) -> str:
    kinds = set(map(type, column)) - {type(None)}
    if kinds == {bool}:
        return "boolean"
    if kinds <= {int, float} and all(abs(v) < 2**63 for v in column if type(v) is int):
        return "double" if float in kinds else "long"
    return "string"


def _data(key: str, kind: str, column: Sequence[Any]) -> Iterator[str]:
    spell = {"string": _escaped, "boolean": str.lower}.get(kind, _for_java)
    return (
        "" if v is None else f'      <data key="{key}">{spell(str(v))}</data>\n' for v in column
    )


def _for_java(number: str) -> str:
    return _JAVA_SPELLINGS.get(number, number)


def _escaped(text: str) -> str:
    text = _NOT_IN_XML.sub(lambda found: ascii(found[0])[1:-1], text)
    return _NEEDS_ENTITY.sub(lambda found: f"&#{ord(found[0])};", text)


def _drawings(nodes: Columns) -> Iterator[str]:
    gaps = [None] * len(nodes["label"])
    columns = (nodes.get(name, gaps) for name in ("label", "x", "y", "graphics"))
    for label, x, y, graphics in zip(*columns, strict=True):
        style, shape = graphics if isinstance(graphics, dict) else {}, ""
        if centre := place(style.get("x"), style.get("y")) or place(x, y):
            w, h = place(style.get("w"), style.get("h")) or (_NODE_SIZE, _NODE_SIZE)
            left, top = centre[0] - w / 2, centre[1] - h / 2
            shape = f'<y:Geometry x="{left}" y="{top}" width="{w}" height="{h}"/>'
        if re.fullmatch(r"#[0-9a-fA-F]{6}", str(style.get("fill"))):
            shape += f'<y:Fill color="{style["fill"]}"/>'
        yield (
            f'      <data key="drawing"><y:ShapeNode>{shape}'
            f"<y:NodeLabel>{_escaped(label)}</y:NodeLabel></y:ShapeNode></data>\n"
        )
