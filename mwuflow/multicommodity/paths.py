"""Each demand's small set of paths, and renewing it from a tree of shortest paths."""

import math
from typing import NamedTuple

import numpy as np

from mwuflow.arrays import Bools, Floats, Ints
from mwuflow.compiled.kernel import kernel, subroutine
from mwuflow.compiled.threads import checkpoint
from mwuflow.multicommodity.demands import Demands
from mwuflow.multicommodity.result import Routing

WORK = 3_000_000  # darts visited between two chances to see the clock


class Roads(NamedTuple):
    """The open darts out of node u are entries start[u] to start[u + 1]."""

    start: Ints
    dart: Ints
    to: Ints
    tail: Ints  # of every dart
    zone: Bools  # for each node


def no_paths(demands: int) -> Routing:
    return Routing(
        np.zeros(demands + 1, np.int64), np.empty(0), np.zeros(1, np.int64), np.empty(0, np.uint32)
    )


def renewed(roads: Roads, length: Floats, demands: Demands, old: Routing) -> tuple[Routing, Floats]:
    """Drop the paths without flow, and add each demand's shortest. Also returns the distances.

    `length` is that of each entry of `roads`. A demand's first path takes all of it.
    """
    n, count = len(roads.zone), len(demands.amount)
    tree = (
        np.empty(n),
        np.empty(n, np.uint32),
        np.empty(len(length) + 2),
        np.empty(len(length) + 2, np.uint32),
    )
    most_paths, distance = len(old.amount) + count, np.empty(count)
    first_path, amount = np.zeros(count + 1, np.int64), np.empty(most_paths)
    first_dart, darts = np.zeros(most_paths + 1, np.int64), np.empty(0, np.uint32)
    firsts = np.flatnonzero(np.diff(demands.origin, prepend=-1))
    done = 0
    for end in [*firsts[:: 1 + WORK // (len(length) + n)][1:].tolist(), count]:
        checkpoint()
        some = [column[:end] for column in demands]
        while True:
            new = first_path, amount, first_dart, darts
            if (done := _renew(done, *roads, length, *tree, *some, *old, *new, distance)) == end:
                break
            used = first_dart[first_path[done]]
            grown = np.empty(2 * len(darts) + len(old.darts) + 16 * count + n, np.uint32)
            grown[:used], darts = darts[:used], grown
    paths = first_path[-1]
    return Routing(
        first_path, amount[:paths], first_dart[: paths + 1], darts[: first_dart[paths]]
    ), distance


@subroutine
def _shortest_tree(
    origin: int, start: Ints, dart: Ints, to: Ints, zone: Bools, length: Floats,
    distance: Floats, via: Ints, keys: Floats, heap: Ints,
) -> None:  # fmt: skip
    """Dijkstra's algorithm on a binary heap that keeps outdated entries. Zones are dead ends."""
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
        if reach > distance[u] or (zone[u] and u != origin):
            continue
        for k in range(start[u], start[u + 1]):
            v, further = to[k], reach + length[k]
            if further < distance[v]:
                distance[v], via[v] = further, dart[k]
                hole = size = size + 1
                while hole > 1 and keys[hole >> 1] > further:
                    keys[hole], heap[hole], hole = keys[hole >> 1], heap[hole >> 1], hole >> 1
                keys[hole], heap[hole] = further, v


@subroutine
def _same(darts: Ints, first: int, second: int, steps: int) -> bool:
    step = 0
    while step < steps and darts[first + step] == darts[second + step]:
        step += 1
    return step == steps


@kernel
def _renew(
    begin: int, start: Ints, dart: Ints, to: Ints, tail: Ints, zone: Bools,
    length: Floats, reach: Floats, via: Ints, keys: Floats, heap: Ints,
    origin: Ints, destination: Ints, wanted: Floats,
    old_path: Ints, old_amount: Floats, old_dart: Ints, old_darts: Ints,
    first_path: Ints, amount: Floats, first_dart: Ints, darts: Ints, distance: Floats,
) -> int:  # fmt: skip
    """Returns the first demand for which `darts` had no room, or else their number."""
    for k in range(begin, len(wanted)):
        path = first_path[k]
        end = first_dart[path]
        if end + old_dart[old_path[k + 1]] - old_dart[old_path[k]] + len(zone) > len(darts):
            return k
        if k == begin or origin[k] != origin[k - 1]:
            _shortest_tree(origin[k], start, dart, to, zone, length, reach, via, keys, heap)
        for old in range(old_path[k], old_path[k + 1]):
            if old_amount[old] > 0:
                for i in range(old_dart[old], old_dart[old + 1]):
                    darts[end] = old_darts[i]
                    end += 1
                amount[path], first_dart[path + 1] = old_amount[old], end
                path += 1
        distance[k], u, steps = reach[destination[k]], destination[k], 0
        while distance[k] < math.inf and u != origin[k]:
            darts[end + steps], u, steps = via[u], np.int64(tail[via[u]]), steps + 1
        for i in range(steps // 2):
            darts[end + i], darts[end + steps - 1 - i] = darts[end + steps - 1 - i], darts[end + i]
        known = steps == 0
        for other in range(first_path[k], path):
            alike = first_dart[other + 1] - first_dart[other] == steps
            known = known or (alike and _same(darts, first_dart[other], end, steps))
        if not known:
            amount[path], first_dart[path + 1] = (
                wanted[k] if path == first_path[k] else 0,
                end + steps,
            )
            path += 1
        first_path[k + 1] = path
    return len(wanted)
