"""What is lost when edges fail: the part of their flow that finds no detour.

Each failed edge leaves a surplus where its flow entered and a deficit where it left. A detour runs
from a surplus to a deficit through the room that the intact maximum flow leaves, with all sources
as one node and all sinks as another. The search grows from both ends, so it stays near the failure,
or within the smaller side of the cut that stops it.
"""

from collections.abc import Sequence

import numpy as np

from mwuflow.arrays import Ints, Number, Numbers
from mwuflow.compiled.kernel import kernel, signed, subroutine
from mwuflow.maxflow.result import FlowResult
from mwuflow.network.adjacency import Adjacency, adjacency
from mwuflow.network.numbers import held_to, join, less
from mwuflow.network.problem import Reduction

_DUST = 1e-12  # of the failed edges' flow: in floating point, a smaller loss is rounding
_SIDE, _VIA, _QUEUES = range(3)  # rows of the search


class Detours:
    def __init__(self, intact: FlowResult) -> None:
        self._reduction = reduction = Reduction(intact.network, *intact.ends[:2])
        problem, flow = reduction.problem, reduction.problem_flow(intact.flow, intact.passed)
        place, n = problem.places(), problem.node_count + 2
        self._ends = np.stack([place[problem.tail], place[problem.head]], axis=1).ravel()
        self._darts = adjacency(n, place[problem.tail], place[problem.head])
        # No two failures need more room than this, and so none is infinite.
        room = held_to(join([less(problem.cap, flow), less(problem.back, -flow)]), 2 * intact.value)
        self._intact_room = room.reshape(2, -1).T.flatten()
        self._room, self._flow = self._intact_room.copy(), flow.astype(room.dtype)
        self._excess, self._search = np.zeros(n, room.dtype), np.zeros((4, n), np.int64)

    def arcs_of(self, edges: Sequence[int] | Ints) -> Ints:
        return self._reduction.arcs_of(np.unique(edges))

    def lost(self, edges: Sequence[int] | Ints) -> tuple[Number, Ints]:
        """Also the problem's edges that the answer depends on: those failed, and the detours."""
        broken, room, excess = self.arcs_of(edges), self._room, self._excess
        flow, darts = self._flow[broken], np.stack([2 * broken, 2 * broken + 1])
        dust = 0 * flow[:1]
        if flow.dtype.kind == "f":  # such as what 0.1 + 0.2 has over 0.3
            flow = np.where(np.abs(flow) > 8 * np.spacing(room[darts].max(axis=0)), flow, 0)
            dust = _DUST * np.abs(flow).max(keepdims=True)
        room[darts] = 0
        np.add.at(excess, self._ends[darts], [flow, -flow])
        roots, used = np.unique(self._ends[darts]), [broken]
        state = self._darts, self._ends, room, excess, roots, dust, self._search
        while length := _reroute(*state):
            used.append(self._search[_QUEUES, :length] >> 1)
        left, touched = excess[roots], np.unique(np.concatenate(used))
        excess[roots] = 0
        room.reshape(-1, 2)[touched] = self._intact_room.reshape(-1, 2)[touched]
        return (left * (left > dust)).sum(keepdims=True).item(), touched


@kernel
def _reroute(
    darts: Adjacency,
    ends: Ints,
    room: Numbers,
    excess: Numbers,
    roots: Ints,
    dust: Numbers,
    search: Ints,
) -> int:
    """Fills one detour, writes its darts over the first queue, and returns their number."""
    (start, dart, to), side, via, queues = darts, search[_SIDE], search[_VIA], search[_QUEUES:]
    done, count, bridge = (0, 0), (0, 0), -1
    for u in roots:
        if abs(excess[u]) > dust[0]:
            way = 1 if excess[u] < 0 else 0
            side[u], via[u], queues[way, count[way]] = way + 1, -1, u
            count = (count[0] + 1 - way, count[1] + way)
    while bridge < 0 and done[0] < count[0] and done[1] < count[1]:
        way = 1 if count[1] < count[0] else 0
        node, end = queues[way, done[way]], count[way]
        for k in range(start[node], start[node + 1]):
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
    return 0 if bridge < 0 else _fill(ends, via, bridge, room, excess, queues[0])


@subroutine
def _fill(ends: Ints, via: Ints, bridge: int, room: Numbers, excess: Numbers, path: Ints) -> int:
    path[0], length, moved, first, u = bridge, 1, room[bridge], 0, 0
    for way in range(2):
        first, u = u, signed(ends[bridge ^ way])
        while via[u] >= 0:
            path[length], length, moved = via[u], length + 1, min(moved, room[via[u]])
            u = signed(ends[via[u] ^ way])
        moved = min(moved, abs(excess[u]))
    excess[first], excess[u] = excess[first] - moved, excess[u] + moved
    for along in path[:length]:
        room[along], room[along ^ 1] = room[along] - moved, room[along ^ 1] + moved
    return length
