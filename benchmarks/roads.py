"""Real road graphs between two far-apart regions, each a twentieth of the nodes.

They are read in place from a folder `shared` beside the repository, if it is there.
"""

from functools import partial
from pathlib import Path

import numpy as np
from scipy.sparse import coo_array, csgraph

import mwuflow
from benchmarks.families import Problem, _merged

FOLDER = Path(__file__).parents[2] / "shared" / "data" / "large"


def _between_regions(path: Path, edges: int, seed: int) -> Problem:
    roads = mwuflow.read(path)
    n, ones = roads.node_count, np.ones(roads.edge_count, np.int32)
    matrix = coo_array((ones, (roads.tail, roads.head)), shape=(n, n)).tocsr()
    order, regions = [np.random.default_rng(seed).integers(n)], []
    for _ in range(3):  # each search starts from the node that the last one reached last
        order = csgraph.breadth_first_order(matrix, order[-1], False, return_predecessors=False)
        regions.append(order[: n // 20])
    return _merged(n, roads.tail, roads.head, ones, ones, *regions[1:])


ROADS = {p.name.split(".")[0]: partial(_between_regions, p) for p in sorted(FOLDER.glob("road-*"))}
