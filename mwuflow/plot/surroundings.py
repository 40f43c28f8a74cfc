"""The part of a large network that is worth drawing."""

import numpy as np
from scipy.sparse import csr_array
from scipy.sparse.csgraph import dijkstra

from mwuflow.arrays import Ints
from mwuflow.plot.scene import Scene


def surroundings(scene: Scene, most: int) -> Ints:
    """In order: the `most` nodes nearest the highlight, every marked node, and the ways to those.

    Busy edges count as short.
    """
    network, count = scene.network, scene.network.node_count
    if count <= most:
        return np.arange(count)
    marked = np.array([node for nodes in scene.marks.values() for node in nodes], int)
    ends = np.column_stack([network.tail[scene.highlight], network.head[scene.highlight]])
    centres = [*scene.highlight_nodes, *ends.ravel()[:most].tolist()][:most]
    centres = centres or marked[:most].tolist() or [0]
    closeness = 0.1 + np.sqrt(scene.shades)
    lengths = csr_array((closeness, (network.tail, network.head)), shape=(count, count))
    lengths.data = 1 / lengths.data
    distance, before, _ = dijkstra(lengths, False, np.unique(centres), True, min_only=True)
    shown, nearest = np.zeros(count, bool), np.argsort(distance, kind="stable")[:most]
    shown[nearest[np.isfinite(distance[nearest])]] = True
    for node in marked.tolist():
        while node >= 0 and not shown[node]:
            shown[node], node = True, before[node]
    return np.flatnonzero(shown)
