"""The labels, places and colours that yEd keeps in its own elements inside data."""

from collections.abc import Iterator
from contextlib import suppress
from typing import Any

import numpy as np

from mwuflow.arrays import Ints
from mwuflow.formats import graphml_syntax as xml
from mwuflow.formats.graphml_syntax import Tree
from mwuflow.formats.graphml_values import attributes_of, texts


def drawn_columns(tree: Tree, elements: Ints) -> dict[str, list[Any]]:
    """`label` and `graphics`, as yEd itself would write them in GML."""
    labels: dict[int, str] = {}
    graphics: dict[int, dict[str, Any]] = {}
    for kind in (xml.NODE_LABEL, xml.EDGE_LABEL):
        for row, entry in _drawn(tree, kind, elements):
            if label := next(texts(tree, np.array([entry]))).strip():
                labels.setdefault(row, label)
    for row, entry in _drawn(tree, xml.GEOMETRY, elements):
        box = attributes_of(tree, entry)
        with suppress(KeyError, ValueError):  # a broken drawing does not change the flow
            x, y, w, h = (float(box[name]) for name in ("x", "y", "width", "height"))
            graphics.setdefault(row, {"x": x + w / 2, "y": y + h / 2, "w": w, "h": h})
    for row, entry in _drawn(tree, xml.FILL, elements):
        if colour := attributes_of(tree, entry).get("color"):
            graphics.setdefault(row, {}).setdefault("fill", colour)
    found: dict[str, dict[int, Any]] = {"label": labels, "graphics": graphics}
    return {name: list(map(by.get, range(len(elements)))) for name, by in found.items() if by}


def _drawn(tree: Tree, kind: int, elements: Ints) -> Iterator[tuple[int, int]]:
    """The entries of a kind within the elements' own data, each after its element's row."""
    entries = owners = tree.all(kind)
    while (within := (tree.kind[owners] >= xml.DATA) & (owners != xml.ROOT)).any():
        owners = np.where(within, tree.parent[owners], owners)
    ours = np.isin(owners, elements)
    rows = np.searchsorted(elements, owners[ours])
    return zip(rows.tolist(), entries[ours].tolist(), strict=True)
