"""The places that a file gives its nodes."""

import math

import numpy as np

from mwuflow.arrays import Floats, Ints
from mwuflow.formats.annotated import place
from mwuflow.network.columns import spellings
from mwuflow.network.network import Network

GEOGRAPHIC = [("longitude", "latitude"), ("lon", "lat"), ("lng", "lat"), ("long", "lat")]


def coordinates(network: Network, nodes: Ints) -> Floats | None:
    """A row for each of `nodes`, nan where it has no place. None if few places differ."""
    attributes = network.node_attributes
    for names in [*GEOGRAPHIC, ("x", "y"), ("graphics",), ("pos",)]:
        axes = [attributes[key] for name in names for key in spellings(name, attributes)[:1]]
        if len(axes) < len(names):
            continue
        rows = ([axis[u] for axis in axes] for u in nodes.tolist())
        points = np.array([place(row) or place(row[0]) or (np.nan, np.nan) for row in rows])
        known = points[~np.isnan(points[:, 0])]
        if len(np.unique(known, axis=0)) < max(2, len(nodes) / 4):
            continue
        if names in GEOGRAPHIC and np.abs(known[:, 1]).max() <= 90:
            points[:, 0] *= max(0.2, math.cos(math.radians(known[:, 1].mean())))
        return points / np.abs(known).max()
    return None
