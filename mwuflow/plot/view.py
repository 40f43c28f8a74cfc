"""Which nodes and edges of a scene are drawn, and where."""

from typing import NamedTuple

import numpy as np

from mwuflow.arrays import Bools, Floats, Ints
from mwuflow.plot.coordinates import coordinates
from mwuflow.plot.placing import completed, laid_out
from mwuflow.plot.scene import Scene
from mwuflow.plot.surroundings import surroundings

MOST_NODES, MOST_EDGES = 5_000, 50_000


class View(NamedTuple):
    nodes: Ints  # of the network, in order
    edges: Ints  # of the network, the most important last
    tail: Ints  # rows of `nodes` and `points`, like head
    head: Ints
    points: Floats
    guessed: Bools  # the nodes that a map had no place for


def view_of(scene: Scene) -> View:
    network = scene.network
    given = coordinates(network, nodes := surroundings(scene, MOST_NODES))
    row = np.full(network.node_count, -1, np.int32)
    row[nodes] = np.arange(len(nodes))
    tail, head = row[network.tail], row[network.head]
    edges = np.flatnonzero((tail >= 0) & (head >= 0) & (tail != head))
    if given is None:
        points, guessed = laid_out(len(nodes), tail[edges], head[edges]), np.zeros(len(nodes), bool)
    else:
        points, guessed = completed(given, tail[edges], head[edges]), np.isnan(given[:, 0])
    edges = edges[np.lexsort((scene.shades[edges], scene.highlight[edges]))][-MOST_EDGES:]
    return View(nodes, edges, tail[edges], head[edges], points, guessed)
