"""An answer as GML, in the narrow form that yEd, Gephi and networkx all read."""

import math
import re
import unicodedata
from collections.abc import Iterator
from typing import Any, TextIO

from mwuflow.formats.annotated import Answer, Row, annotated, place, vacate

_NEEDS_ENTITY = re.compile(r'[^ -~]|[&"]')
_SMALL_ID = re.compile(r"0|[1-9][0-9]{0,8}")


def write_gml(stream: TextIO, result: Answer) -> None:
    directed, has_parallel_edges, ids, ends, about, nodes, edges = annotated(result)
    if not all(map(_SMALL_ID.fullmatch, ids)):
        if ids != [node["label"] for node in nodes]:
            vacate(nodes, "id")
            nodes = [{**node, "id": name} for node, name in zip(nodes, ids, strict=True)]
        ids = list(map(str, range(len(ids))))
    for node in nodes:
        if "graphics" not in node and (point := place(node)):
            node["graphics"] = {"x": point[0], "y": point[1]}
    stream.write(f"graph [\n  directed {directed:d}\n" + "  multigraph 1\n" * has_parallel_edges)
    stream.writelines(_blocks([about], "  ", "directed", "multigraph", "node", "edge"))
    for name, block in zip(ids, _blocks(nodes, "    ", "id"), strict=True):
        stream.write(f"  node [\n    id {name}\n{block}  ]\n")
    blocks = _blocks(edges, "    ", "source", "target", "directed")
    for (u, v), block in zip(ends, blocks, strict=True):
        stream.write(f"  edge [\n    source {ids[u]}\n    target {ids[v]}\n{block}  ]\n")
    stream.write("]\n")


def _blocks(rows: list[Row], indent: str, *reserved: str) -> Iterator[str]:
    """Each row's entries, under distinct keys that GML allows and does not itself define."""
    vacate(rows, *reserved)
    keys = {name: _key(name) for name in dict.fromkeys(name for row in rows for name in row)}
    taken = {*keys, *reserved}
    for number, (name, key) in enumerate(keys.items()):
        while key != name and key in taken:  # numbered, as many names may lose all their letters
            key = f"input_{key}" if f"input_{key}" not in taken else f"{key}_{number}"
        keys[name] = key
        taken.add(key)
    return ("".join([_entry(keys[k], v, indent) for k, v in row.items()]) for row in rows)


def _key(name: str) -> str:
    letters = (c for c in unicodedata.normalize("NFKD", name) if not unicodedata.combining(c))
    key = re.sub(r"[^A-Za-z0-9_]", "_", "".join(letters))
    return key if key[:1].isalpha() else f"input_{key}"


def _entry(key: str, value: Any, indent: str) -> str:
    if type(value) is dict:
        inner = "".join(_entry(_key(name), item, indent + "  ") for name, item in value.items())
        return f"{indent}{key} [\n{inner}{indent}]\n"
    if type(value) is list:
        return "".join(_entry(key, item, indent) for item in value if item is not None)
    return f"{indent}{key} {_spelled(value)}\n"


def _spelled(value: int | float | str) -> str:
    if isinstance(value, str):
        return '"' + _NEEDS_ENTITY.sub(lambda found: f"&#{ord(found[0])};", value) + '"'
    if isinstance(value, int):
        return f"{value:d}"
    if not math.isfinite(value):
        return "NAN" if math.isnan(value) else f"{value:+F}"
    digits = repr(value)
    return digits if "." in digits else digits.replace("e", ".0e")  # networkx reads 1e-05 as 1
