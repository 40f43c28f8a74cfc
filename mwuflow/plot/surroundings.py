"""The part of a large network that is worth drawing."""

import numpy as np
from scipy.sparse import csr_array
from scipy.sparse.csgraph import dijkstra

from mwuflow.arrays import Ints
from mwuflow.plot.scene import Scene


def surroundings(scene: Scene, most: int) -> Ints:
    """Up to `most` nodes nearest the highlight, in order. Busy edges count as short."""
    network, count = scene.network, scene.network.node_count
    if count <= most:
        return np.arange(count)
    ends = np.column_stack([network.tail[scene.highlight], network.head[scene.highlight]])
    centres = [*scene.highlight_nodes, *ends.ravel()[:most].tolist()][:most]
    centres = centres or [node for nodes in scene.marks.values() for node in nodes][:most] or [0]
    closeness = 0.1 + np.sqrt(scene.utilisation)
    lengths = csr_array((closeness, (network.tail, network.head)), shape=(count, count))
    lengths.data = 1 / lengths.data
    distance = dijkstra(lengths, directed=False, indices=np.unique(centres), min_only=True)
    nearest = np.argsort(distance, kind="stable")[:most]
    return np.sort(nearest[np.isfinite(distance[nearest])])
