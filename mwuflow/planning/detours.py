"""What is lost when an edge fails: the part of its flow that finds no detour.

A detour runs from the edge's tail to its head through the room that the intact maximum flow leaves,
with all sources as one node and all sinks as another. The search grows from both ends, so it stays
near the edge, or within the smaller side of the cut that stops it.
"""

import math

import numpy as np

from mwuflow.arrays import Ints, Number, Numbers
from mwuflow.compiled.kernel import kernel, signed, subroutine
from mwuflow.maxflow.result import FlowResult
from mwuflow.network.adjacency import Adjacency, adjacency
from mwuflow.network.numbers import join, less
from mwuflow.network.problem import Reduction

_DUST = 1e-12  # of an edge's flow: in floating point, a smaller loss is rounding


class Detours:
    def __init__(self, intact: FlowResult, sources: Ints, sinks: Ints) -> None:
        reduction = Reduction(intact.network, sources, sinks)
        problem, flow = reduction.problem, reduction.problem_flow(intact.flow, intact.passed)
        place, n = problem.places(), problem.node_count + 2
        self._flow, self._carrier = flow, reduction.carriers(flow)
        self._ends = np.stack([place[problem.tail], place[problem.head]], axis=1).ravel()
        self._darts = adjacency(n, place[problem.tail], place[problem.head])
        # No detour needs more room than this, and so none is infinite.
        limits = less(problem.cap, flow), less(problem.back, -flow), np.abs(flow).max(keepdims=True)
        room = np.minimum((room := join(limits))[:-1], room[-1:]).reshape(2, -1)
        self._room = room.T.astype(flow.dtype, order="C").ravel()
        self._intact_room = self._room.copy()
        self._search = np.zeros((4, n), np.int64)

    def lost(self, edge: int) -> Number:
        carrier = int(self._carrier[edge])
        amount, room = abs(self._flow.item(carrier)), self._room
        dart = 2 * carrier + int(self._flow[carrier] < 0)
        left, dust = amount, _DUST * amount if isinstance(amount, float) else 0
        if dust and amount <= 2 * math.ulp(max(room[dart], room[dart ^ 1])):
            return 0.0  # such as what 0.1 + 0.2 has over 0.3
        room[dart] = room[dart ^ 1] = 0
        used = [np.array([dart])]
        while left > dust and (
            length := _find_path(self._darts, self._ends, room, dart, self._search)
        ):
            used.append(path := self._search[2, :length].copy())
            moved = min(left, room[path].min(keepdims=True).item())
            room[path] -= moved
            room[path ^ 1] += moved
            left -= moved
        darts = np.concatenate(used)
        room[darts], room[darts ^ 1] = self._intact_room[darts], self._intact_room[darts ^ 1]
        return left if left > dust else 0 * left


@kernel
def _find_path(darts: Adjacency, ends: Ints, room: Numbers, broken: int, search: Ints) -> int:
    """Writes the darts of a detour to row 2 of `search`, and returns their number."""
    (start, dart, to), side, via = darts, search[0], search[1]
    queues, done, count = search[2:], (0, 0), (1, 1)
    queues[0, 0], queues[1, 0], bridge = ends[broken], ends[broken ^ 1], -1
    side[queues[0, 0]], side[queues[1, 0]] = 1, 2
    while bridge < 0 and done[0] < count[0] and done[1] < count[1]:
        way = 1 if count[1] < count[0] else 0
        u, end = queues[way, done[way]], count[way]
        for k in range(start[u], start[u + 1]):
            v, along = to[k], signed(dart[k]) ^ way
            if room[along] > 0 and side[v] == 0:
                side[v], via[v], queues[way, end], end = way + 1, along, v, end + 1
            elif room[along] > 0 and side[v] != way + 1:
                bridge = along
        done = (done[0] + 1 - way, done[1] + way)
        count = (count[0], end) if way else (end, count[1])
    for way in range(2):
        for i in range(count[way]):
            side[queues[way, i]] = 0
    return 0 if bridge < 0 else _trace(ends, via, bridge, broken, queues[0])


@subroutine
def _trace(ends: Ints, via: Ints, bridge: int, broken: int, path: Ints) -> int:
    path[0], length = bridge, 1
    for way in range(2):
        u = ends[bridge ^ way]
        while u != ends[broken ^ way]:
            path[length], length, u = via[u], length + 1, ends[via[u] ^ way]
    return length
