"""Each demand's small set of paths, and renewing it from a tree of shortest paths."""

import math
from typing import NamedTuple

import numpy as np

from mwuflow.arrays import Floats, Ints
from mwuflow.compiled.kernel import kernel, subroutine
from mwuflow.compiled.threads import checkpoint
from mwuflow.multicommodity.demands import Demands
from mwuflow.multicommodity.result import Routing
from mwuflow.tuning import TUNING

_ROUNDING = 1e-13  # of a path's length


class Roads(NamedTuple):
    """The open darts out of place u are entries start[u] to start[u + 1]."""

    start: Ints
    dart: Ints
    to: Ints
    tail: Ints  # of every dart, like slot
    slot: Ints  # where its length is found
    entry_slot: Ints  # the same for each entry


def no_paths(demands: int) -> Routing:
    return Routing(
        np.zeros(demands + 1, np.int64), np.empty(0), np.zeros(1, np.int64), np.empty(0, np.uint32)
    )


class Renewed(NamedTuple):
    routing: Routing
    distance: Floats  # of each demand
    paid: float  # Σ amount · length over the paths, before any flow shifts


def renewed(
    roads: Roads, length: Floats, margin: float, keep: bool, trips: Demands, old: Routing
) -> Renewed:
    """Adds the shortest paths that save `margin`, and drops idle ones unless it is to `keep` them.

    A demand's first path takes all of it.
    """
    along, paid = length[roads.entry_slot], np.zeros(1)
    n, count = len(roads.start) - 1, len(trips.amount)
    heap = np.empty(len(along) + 2), np.empty(len(along) + 2, np.uint32)
    tree = np.empty(n), np.empty(n, np.uint32), *heap
    most_paths, distance = len(old.amount) + count, np.empty(count)
    first_path, amount = np.zeros(count + 1, np.int64), np.empty(most_paths)
    first_dart, darts = np.zeros(most_paths + 1, np.int64), np.empty(0, np.uint32)
    firsts, done = np.flatnonzero(np.diff(trips.origin, prepend=-1)), 0
    for end in [*firsts[:: 1 + TUNING.stretch // (len(along) + n)][1:].tolist(), count]:
        checkpoint()
        some = *roads[:-1], length, along, *tree, *(column[:end] for column in trips), *old
        while True:
            new = first_path, amount, first_dart, darts
            if (done := _renew(done, margin, keep, *some, *new, distance, paid)) == end:
                break
            used = first_dart[first_path[done]]
            grown = np.empty(2 * len(darts) + len(old.darts) * 5 // 4 + 16 * count + n, np.uint32)
            grown[:used], darts = darts[:used], grown
    paths = first_path[-1]
    new = first_path, amount[:paths], first_dart[: paths + 1], darts[: first_dart[paths]].copy()
    return Renewed(Routing(*new), distance, paid.item())


@subroutine
def _shortest_tree(
    origin: int, start: Ints, dart: Ints, to: Ints, length: Floats,
    distance: Floats, via: Ints, keys: Floats, heap: Ints,
) -> None:  # fmt: skip
    """Dijkstra's algorithm on a binary heap that keeps outdated entries."""
    for u in range(len(distance)):
        distance[u] = math.inf
    distance[origin], keys[1], heap[1], size = 0, 0, origin, 1
    while size:
        reach, u, key, node = keys[1], heap[1], keys[size], heap[size]
        keys[size], size, hole = math.inf, size - 1, 1
        while 2 * hole <= size:
            child = 2 * hole + int(keys[2 * hole + 1] < keys[2 * hole])
            if keys[child] >= key:
                break
            keys[hole], heap[hole], hole = keys[child], heap[child], child
        keys[hole], heap[hole] = key, node
        if reach > distance[u]:
            continue
        for k in range(start[u], start[u + 1]):
            v, further = to[k], reach + length[k]
            if further < distance[v]:
                distance[v], via[v] = further, dart[k]
                hole = size = size + 1
                while hole > 1 and keys[hole >> 1] > further:
                    keys[hole], heap[hole], hole = keys[hole >> 1], heap[hole >> 1], hole >> 1
                keys[hole], heap[hole] = further, v


@kernel
def _renew(
    begin: int, margin: float, keep: bool,
    start: Ints, dart: Ints, to: Ints, tail: Ints, slot: Ints, length: Floats, along: Floats,
    reach: Floats, via: Ints, keys: Floats, heap: Ints,
    origin: Ints, destination: Ints, wanted: Floats,
    old_path: Ints, old_amount: Floats, old_dart: Ints, old_darts: Ints,
    first_path: Ints, amount: Floats, first_dart: Ints, darts: Ints,
    distance: Floats, paid: Floats,
) -> int:  # fmt: skip
    """Returns the first demand for which `darts` had no room, or else their number."""
    for k in range(begin, len(wanted)):
        path, least, most = first_path[k], math.inf, -math.inf
        end = first_dart[path]
        if end + old_dart[old_path[k + 1]] - old_dart[old_path[k]] + len(reach) > len(darts):
            return k
        if k == begin or origin[k] != origin[k - 1]:
            _shortest_tree(origin[k], start, dart, to, along, reach, via, keys, heap)
        for old in range(old_path[k], old_path[k + 1]):
            if keep or old_amount[old] > 0:
                cost = 0.0
                for step in old_darts[old_dart[old] : old_dart[old + 1]]:
                    darts[end], end, cost = step, end + 1, cost + length[slot[step]]
                amount[path], first_dart[path + 1] = old_amount[old], end
                paid[0] += cost * amount[path]
                path, least, most = path + 1, min(least, cost), max(most, cost)
        distance[k], u, steps = reach[destination[k]], destination[k], 0
        saving = (least if keep else most) - distance[k]
        if distance[k] < least * (1 - _ROUNDING) and (path == first_path[k] or saving > margin):
            while u != origin[k]:
                darts[end + steps], u, steps = via[u], np.int64(tail[via[u]]), steps + 1
            for i in range(steps // 2):
                j = end + steps - 1 - i
                darts[end + i], darts[j] = darts[j], darts[end + i]
            amount[path] = wanted[k] if path == first_path[k] else 0
            first_dart[path + 1], path = end + steps, path + 1
        first_path[k + 1] = path
    return len(wanted)
