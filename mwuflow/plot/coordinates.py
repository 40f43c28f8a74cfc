"""The places that a file gives its nodes."""

import numpy as np

from mwuflow.arrays import Floats, Ints
from mwuflow.formats.annotated import place
from mwuflow.formats.tables.coordinates import flattened
from mwuflow.network.columns import spellings
from mwuflow.network.network import Network

GEOGRAPHIC = [("longitude", "latitude"), ("lon", "lat"), ("lng", "lat"), ("long", "lat")]


def coordinates(network: Network, nodes: Ints) -> Floats | None:
    """A row for each of `nodes`, nan where it has no place. None if few places differ."""
    if network.coordinates is not None and not np.isnan(given := network.coordinates[nodes]).all():
        return given / (np.nanmax(np.abs(given)) or 1)
    if network.shape is not None and len(network.shape) == 2:
        row, column = np.divmod(nodes, network.shape[1])
        return np.column_stack([column, -row]) / max(network.shape)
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
        return (flattened(points) if names in GEOGRAPHIC else points) / np.abs(known).max()
    return None
