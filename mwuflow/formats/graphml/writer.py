"""An answer as GraphML: plain data for Gephi and networkx, and a drawing for yEd."""

import json
import re
from collections import defaultdict
from collections.abc import Iterator
from typing import Any, TextIO

from mwuflow.formats.annotated import Answer, Row, annotated, free_name, place

_OPENING = """<?xml version="1.0" encoding="UTF-8"?>
<graphml xmlns="http://graphml.graphdrawing.org/xmlns" xmlns:y="http://www.yworks.com/xml/graphml">
  <key id="drawing" for="node" yfiles.type="nodegraphics"/>
"""
_NEEDS_ENTITY = re.compile(r'[&<>"\t\n\r]')
_NOT_IN_XML = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ufffe\uffff]")
_JAVA_SPELLINGS = {"inf": "Infinity", "-inf": "-Infinity", "nan": "NaN"}
_JAVA_SPELLINGS |= {"True": "true", "False": "false"}
_NODE_SIZE = 30.0, 30.0


def write_graphml(stream: TextIO, result: Answer) -> None:
    graph = annotated(result)
    ids, drawings = list(map(_escaped, graph.ids)), list(map(_drawing, graph.nodes))
    stream.write(_OPENING)
    about = _declare(stream, "graph", [graph.graph])
    nodes, edges = _declare(stream, "node", graph.nodes), _declare(stream, "edge", graph.edges)
    stream.write(f'  <graph edgedefault="{"directed" if graph.directed else "undirected"}">\n')
    stream.writelines(about)
    # The drawing comes first, so that networkx lets the data override its x, y and label.
    for node, drawing, data in zip(ids, drawings, nodes, strict=True):
        stream.write(f'    <node id="{node}">\n{drawing}{data}    </node>\n')
    for (u, v), data in zip(graph.ends, edges, strict=True):
        stream.write(f'    <edge source="{ids[u]}" target="{ids[v]}">\n{data}    </edge>\n')
    stream.write("  </graph>\n</graphml>\n")


def _declare(stream: TextIO, domain: str, rows: list[Row]) -> Iterator[str]:
    """Write the keys that the rows use, and return the data elements of each row."""
    columns, keys = defaultdict(list), {}
    for row in rows:
        if not set(map(type, row.values())) <= {int, float, str}:
            _flatten(row)
        for name, value in row.items():
            columns[name].append(value)
    for number, (name, column) in enumerate(columns.items()):
        key, kind = keys[name] = f"{domain[0]}{number}", _type(column)
        declared = f'attr.name="{_escaped(name)}" attr.type="{kind}"'
        stream.write(f'  <key id="{key}" for="{domain}" {declared}/>\n')
    return ("".join([_data(*keys[k], str(v)) for k, v in row.items()]) for row in rows)


def _flatten(row: Row) -> None:
    """GraphML has no nested values, so a dict becomes `graphics.x` and the like."""
    for name in [name for name, value in row.items() if isinstance(value, dict)]:
        row.update((free_name(f"{name}.{key}", row), item) for key, item in row.pop(name).items())
    for name, value in row.items():
        if isinstance(value, dict | list):
            row[name] = json.dumps(value, ensure_ascii=False)


def _type(column: list[Any]) -> str:
    kinds = set(map(type, column))
    if kinds <= {int, float} and all(abs(v) < 2**63 for v in column if type(v) is int):
        return "double" if float in kinds else "long"
    return "boolean" if kinds == {bool} else "string"


def _data(key: str, kind: str, text: str) -> str:
    text = _escaped(text) if kind == "string" else _JAVA_SPELLINGS.get(text, text)
    return f'      <data key="{key}">{text}</data>\n'


def _escaped(text: str) -> str:
    text = _NOT_IN_XML.sub(lambda found: ascii(found[0])[1:-1], text)
    return _NEEDS_ENTITY.sub(lambda found: f"&#{ord(found[0])};", text)


def _drawing(node: Row) -> str:
    style, shape = node["graphics"] if isinstance(node.get("graphics"), dict) else {}, ""
    if centre := place(style) or place(node):
        (x, y), (w, h) = centre, place(style, "wh") or _NODE_SIZE
        shape = f'<y:Geometry x="{x - w / 2}" y="{y - h / 2}" width="{w}" height="{h}"/>'
    if re.fullmatch(r"#[0-9a-fA-F]{6}", str(style.get("fill"))):
        shape += f'<y:Fill color="{style["fill"]}"/>'
    shape += f"<y:NodeLabel>{_escaped(node['label'])}</y:NodeLabel>"
    return f'      <data key="drawing"><y:ShapeNode>{shape}</y:ShapeNode></data>\n'
