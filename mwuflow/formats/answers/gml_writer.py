"""An answer as GML, in the narrow form that yEd, Gephi and networkx all read."""

import math
import re
import unicodedata
from collections.abc import Iterator
from functools import lru_cache
from typing import Any, TextIO

import numpy as np

from mwuflow.formats.answers.annotated import (
    Answer,
    Columns,
    annotated,
    free_name,
    merged,
    place,
    plain,
    rows,
)

_NEEDS_ENTITY = re.compile(r'[^ -~]|[&"]')
_SMALL_ID = re.compile(r"0|[1-9][0-9]{0,8}")


def write_gml(stream: TextIO, result: Answer) -> None:
    graph = annotated(result)
    nodes = _with_drawing(graph.nodes)
    if all(map(_SMALL_ID.fullmatch, graph.ids)):
        ids = list(map(int, graph.ids))
    else:
        ids = list(range(len(graph.ids)))
        if graph.ids != nodes["label"]:
            nodes = {**nodes, free_name("id", {"id", *nodes}): graph.ids}
    pairs = zip(graph.tail, graph.head, strict=True)
    links = list(pairs) if graph.directed else [(min(pair), max(pair)) for pair in pairs]
    about: Columns = {"directed": [int(graph.directed)]}
    reserved = ["directed"]
    if len(set(links)) < len(links):
        about["multigraph"] = [1]
        if "key" in graph.edges and _keys_clash(links, graph.edges["key"]):
            reserved.append("key")
    ends: Columns = {"source": [ids[n] for n in graph.tail], "target": [ids[n] for n in graph.head]}
    stream.write("graph [\n")
    stream.writelines(_blocks(about, graph.graph, ["multigraph", "node", "edge"], "  "))
    stream.writelines(f"  node [\n{row}  ]\n" for row in _blocks({"id": ids}, nodes, [], "    "))
    stream.writelines(
        f"  edge [\n{row}  ]\n" for row in _blocks(ends, graph.edges, reserved, "    ")
    )
    stream.write("]\n")


def _keys_clash(links: list[tuple[int, int]], keys: Any) -> bool:
    """networkx tells parallel edges apart by `key`, and refuses two that share one."""
    return None in keys or len(set(zip(links, map(str, keys), strict=True))) < len(links)


def _with_drawing(nodes: Columns) -> Columns:
    if "graphics" in nodes or not {"x", "y"} <= nodes.keys():
        return nodes
    places = map(place, nodes["x"], nodes["y"])
    return {**nodes, "graphics": [point and {"x": point[0], "y": point[1]} for point in places]}


def _blocks(syntax: Columns, own: Columns, reserved: list[str], indent: str) -> Iterator[str]:
    """The inside of each block: the entries that GML defines, and then the attributes."""
    legal: Columns = {}
    for name, column in own.items():
        key = _key(name)
        legal[key if key == name else free_name(key, {*own, *legal})] = column
    columns = syntax | merged(legal, {}, [*syntax, *reserved])
    entries = [_column(key, column, indent) for key, column in columns.items()]
    return rows(entries, len(next(iter(syntax.values()))))


def _column(key: str, column: Any, indent: str) -> Iterator[str]:
    return (_entry(key, value, indent) for value in column)


def _entry(key: str, value: Any, indent: str) -> str:
    if value is None:
        return ""
    if isinstance(value, dict):
        inner = "".join(_entry(_key(str(k)), v, indent + "  ") for k, v in value.items())
        return f"{indent}{key} [\n{inner}{indent}]\n"
    if isinstance(value, np.ndarray):
        return _entry(key, value.tolist(), indent)
    if isinstance(value, list | tuple):
        return "".join(_entry(key, item, indent) for item in value)
    return f"{indent}{key} {_spelled(value)}\n"


@lru_cache(maxsize=1024)
def _key(name: str) -> str:
    letters = (c for c in unicodedata.normalize("NFKD", name) if not unicodedata.combining(c))
    key = re.sub(r"[^A-Za-z0-9_]", "_", "".join(letters))
    return key if key[:1].isalpha() else f"input_{key}"


def _spelled(value: Any) -> str:
    value = value if type(value) in (int, float) else plain(value)
    if isinstance(value, str):
        return '"' + _NEEDS_ENTITY.sub(lambda found: f"&#{ord(found[0])};", value) + '"'
    if isinstance(value, int):
        return str(int(value))
    if not math.isfinite(value):
        return "NAN" if math.isnan(value) else f"{value:+F}"
    digits = repr(value)
    return digits if "." in digits else digits.replace("e", ".0e")  # networkx reads 1e-05 as 1
