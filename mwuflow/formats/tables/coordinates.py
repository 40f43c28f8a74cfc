"""Where to draw the nodes: a table of node, x and y, or a TNTP node file."""

import os
import re
from dataclasses import replace

import numpy as np

from mwuflow.arrays import Floats, frozen
from mwuflow.formats.tables.rows import Rows, read_node_rows
from mwuflow.formats.text import load_text
from mwuflow.network.columns import NotANumber, numeric
from mwuflow.network.network import Network
from mwuflow.network.table import check_filled

_NODE = re.compile(r"(?i)(node|vertex|site|city)s?([ _]?(id|name))?|name|id|label")
_FLAT = [
    re.compile(rf"(?i)({axis})([ _-]?coord\w*)?( ?\(.*\))?") for axis in ("x|easting", "y|northing")
]
_ROUND = [
    re.compile(rf"(?i)({axis})( ?\(.*\))?") for axis in ("lon|lng|long|longitude", "lat|latitude")
]
_TNTP_LINE = re.compile(rb"(?m)^~?([^;\n]*?)[ \t]*;[ \t]*$")


def read_coordinates(
    path: str | os.PathLike[str],
    network: Network,
    *,
    encoding: str | None = None,
    sheet: str | None = None,
) -> Network:
    """The network, to be drawn at the places in this file. Rows for other nodes are passed over."""
    text = load_text(os.fspath(path), encoding, sheet)
    if all(line.count(b";") <= 1 for line in text.data.splitlines()):
        text = replace(text, data=_TNTP_LINE.sub(rb"\1", text.data))
    rows = read_node_rows(text, width=3)
    node, axes, on_a_globe = _columns(rows)
    check_filled(rows.table, [node], rows.error)
    given = np.stack([_numbers(rows, axis) for axis in axes], axis=1)
    points = np.full((network.node_count, 2), np.nan)
    for row, name in enumerate(rows.table[node].to_pylist()):
        if (found := network.nodes.find(name)) is not None and not np.isnan(given[row]).any():
            if not (np.isnan(points[found, 0]) or (points[found] == given[row]).all()):
                raise rows.error(row, f"gives {name!r} a second place: keep one")
            points[found] = given[row]
    if np.isnan(points).all():
        samples = network.nodes.listed(range(min(3, network.node_count)), ", ")
        raise text.error(f"it places no node of the graph, whose names look like {samples}")
    return replace(network, coordinates=frozen(flattened(points) if on_a_globe else points))


def flattened(points: Floats) -> Floats:
    """Longitudes and latitudes, so that a kilometre is as long in both directions."""
    if np.nanmax(np.abs(points[:, 1])) > 90:
        return points
    return points * [max(0.2, np.cos(np.radians(np.nanmean(points[:, 1])))), 1]


def _columns(rows: Rows) -> tuple[str, list[str], bool]:
    names = rows.table.column_names
    if not rows.layout.header and len(names) == 3:
        return names[0], names[1:], False
    for patterns in _ROUND, _FLAT:
        axes = [[name for name in names if pattern.fullmatch(name)] for pattern in patterns]
        rest = [name for name in names if [name] not in axes]
        nodes = rest if len(rest) == 1 else list(filter(_NODE.fullmatch, rest))
        if len(axes[0]) == len(axes[1]) == len(nodes) == 1:
            return nodes[0], axes[0] + axes[1], patterns is _ROUND
    raise rows.header_error("it needs one column each for node, x and y, or node, lon and lat")


def _numbers(rows: Rows, column: str) -> Floats:
    try:
        values, missing = numeric(rows.columns()[column])
    except NotANumber as bad:
        raise rows.error(bad.row, f"has {bad.value!r:.40}: write a number like -2.5") from None
    if (huge := np.abs(values) > 1e300).any():
        raise rows.error(int(huge.argmax()), "has a place too far away to draw: correct it")
    return np.where(False if missing is None else missing, np.nan, values.astype(float))
