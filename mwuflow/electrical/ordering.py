"""Number the inner nodes so that neighbours are close in memory, and choose the blocks."""

import numpy as np

from mwuflow.arrays import Bools, Ints
from mwuflow.network.adjacency import adjacency, breadth_first
from mwuflow.network.problem import Problem
from mwuflow.tuning import TUNING

_SAMPLE = 4001


def arrange(problem: Problem, inner: Bools) -> tuple[Ints, list[int]]:
    """The inner nodes in their new order, and where each block starts in it."""
    order: Ints = np.flatnonzero(inner)
    wanted = min(TUNING.most_blocks, len(problem.tail) // TUNING.block_edges)
    if wanted < 1:
        return order, [0]
    step = max(1, len(problem.tail) // _SAMPLE) | 1
    ends = np.stack([problem.tail[::step], problem.head[::step]])
    ends = ends[:, inner[ends].all(axis=0)]
    if not ends.size:
        return order, [0]
    places = np.searchsorted(order, ends)
    if _split(places, TUNING.most_blocks)[1] > 0.6 and len(order) * 6 > len(problem.tail):
        order = _by_distance(problem, inner)
        rank = np.empty(problem.node_count, np.uint32)
        rank[order] = np.arange(len(order), dtype=np.uint32)
        places = rank[ends]
    count = 1 << wanted.bit_length() - 1
    while count > 1 and _split(places, count)[1] > TUNING.seam_share:
        count //= 2
    return order, _split(places, count)[0]


def _split(places: Ints, count: int) -> tuple[list[int], float]:
    """Starts of `count` blocks with equal shares of the sampled edges, and the seam's share."""
    ends = np.sort(places, axis=None)
    starts = [0, *(int(ends[len(ends) * block // count]) for block in range(1, count))]
    block = np.searchsorted(starts, places, side="right")
    return starts, float(np.mean(block[0] != block[1]))


def _by_distance(problem: Problem, inner: Bools) -> Ints:
    ends = problem.tail, problem.head
    waiting = inner.copy()
    near = breadth_first(adjacency(problem.node_count, *ends), problem.sources, waiting)
    return np.concatenate([near, np.flatnonzero(waiting).astype(np.uint32)])
