"""Number the inner nodes so that neighbours are close in memory, and choose the blocks."""

import numpy as np

from mwuflow.arrays import Bools, Ints
from mwuflow.compiled.kernel import kernel
from mwuflow.network.problem import Problem

BLOCK_EDGES = 200_000  # the least work that is worth a block of its own
MOST_BLOCKS = 8
SEAM_SHARE = 0.2  # the most edges that may run between blocks
_SAMPLE = 4001


def arrange(problem: Problem, inner: Bools) -> tuple[Ints, list[int]]:
    """The inner nodes in their new order, and where each block starts in it."""
    order: Ints = np.flatnonzero(inner)
    wanted = min(MOST_BLOCKS, len(problem.tail) // BLOCK_EDGES)
    if wanted < 1:
        return order, [0]
    step = max(1, len(problem.tail) // _SAMPLE) | 1
    ends = np.stack([problem.tail[::step], problem.head[::step]])
    ends = ends[:, inner[ends].all(axis=0)]
    if not ends.size:
        return order, [0]
    places = np.searchsorted(order, ends)
    if _split(places, MOST_BLOCKS)[1] > 0.6 and len(order) * 6 > len(problem.tail):
        order = _by_distance(problem, inner)
        rank = np.empty(problem.node_count, np.uint32)
        rank[order] = np.arange(len(order), dtype=np.uint32)
        places = rank[ends]
    count = 1 << wanted.bit_length() - 1
    while count > 1 and _split(places, count)[1] > SEAM_SHARE:
        count //= 2
    return order, _split(places, count)[0]


def _split(places: Ints, count: int) -> tuple[list[int], float]:
    """Starts of `count` blocks with equal shares of the sampled edges, and the seam's share."""
    ends = np.sort(places, axis=None)
    starts = [0, *(int(ends[len(ends) * block // count]) for block in range(1, count))]
    block = np.searchsorted(starts, places, side="right")
    return starts, float(np.mean(block[0] != block[1]))


def _by_distance(problem: Problem, inner: Bools) -> Ints:
    start = np.zeros(problem.node_count + 2, np.uint32)
    neighbour = np.empty(2 * len(problem.tail), np.uint32)
    _list_neighbours(problem.tail.view(np.uint32), problem.head.view(np.uint32), start, neighbour)
    order = np.empty(problem.node_count + 1, np.uint32)
    order[: len(problem.sources)] = problem.sources
    end = _breadth_first(start, neighbour, inner.copy(), order, len(problem.sources))
    return order[len(problem.sources) : end]


@kernel
def _list_neighbours(tail: Ints, head: Ints, start: Ints, neighbour: Ints) -> None:
    """Afterwards neighbour[start[u] : start[u + 1]] are the neighbours of u."""
    for e in range(len(tail)):
        start[tail[e] + 2] += 1
        start[head[e] + 2] += 1
    for u in range(2, len(start)):
        start[u] += start[u - 1]
    for e in range(len(tail)):
        u, v = tail[e], head[e]
        neighbour[start[u + 1]] = v
        start[u + 1] += 1
        neighbour[start[v + 1]] = u
        start[v + 1] += 1


@kernel
def _breadth_first(start: Ints, neighbour: Ints, waiting: Bools, order: Ints, end: int) -> int:
    """Extend `order` by every waiting node: outwards from its first nodes, then part by part."""
    done = 0
    for root in range(len(waiting)):
        while done < end:
            u = order[done]
            done += 1
            for k in range(start[u], start[u + 1]):
                v = neighbour[k]
                order[end] = v
                end += int(waiting[v])
                waiting[v] = False
        if waiting[root]:
            order[end], waiting[root] = root, False
            end += 1
    return end
