"""`weakest_cut`: the least cut of a whole network.

The nodes join a growing source one by one. Each must first be able to draw as much from it as the
least cut so far, or else it shows a smaller one. The flow is kept, as in Hao and Orlin (1994). In a
shuffled order the source is soon everywhere, so nearly all searches are short.
"""

import math
from dataclasses import replace
from typing import Any

import numpy as np

from mwuflow.arrays import Ints, Number, Numbers
from mwuflow.compiled.kernel import kernel, signed
from mwuflow.errors import InputError
from mwuflow.maxflow.front_door import quickest
from mwuflow.maxflow.result import FlowResult
from mwuflow.network.adjacency import Adjacency, adjacency
from mwuflow.network.convert import as_network
from mwuflow.network.network import Capacity, Network
from mwuflow.network.numbers import held_to, total
from mwuflow.tuning import TUNING

_JOINED = -1


def weakest_cut(
    graph: Any,
    capacity: Capacity | None = None,
    *,
    default_capacity: float | None = None,
    unit: bool = False,
    directed: bool | None = None,
) -> FlowResult:
    """The least capacity whose loss keeps some node from reaching another.

    The result is the exact maximum flow between two such nodes, so `value` and `cut_edges` are as
    usual. Zones count as ordinary nodes. The arguments are those of `max_flow`.
    """
    network = as_network(graph, directed).using(
        capacity, default_capacity=default_capacity, unit=unit
    )
    if network.node_count < 2:
        raise InputError("it takes at least two nodes to make a cut", network.file)
    network.refuse_terms("the weakest cut")
    network = replace(network, zones=None, open_zones=None, cost_name=None, lower_name=None)
    source, sink = _weakest_pair(network)
    return quickest(network, [source], [sink], 0)


def _weakest_pair(network: Network) -> tuple[int, int]:
    n, pair = network.node_count, None
    limits = np.stack([network.capacity, network.reverse_capacity], axis=1)
    least = 2 * total(limits[limits != math.inf], network.integral) + 1
    rooms = held_to(limits, least := min(least, 1e307) if isinstance(least, float) else least)
    darts, order = adjacency(n, network.tail, network.head), np.random.default_rng(0).permutation(n)
    heads = np.stack([network.head, network.tail], axis=1).ravel()
    for way in (1,) if np.array_equal(*rooms.T) else (1, -1):
        room, search, done = rooms[:, ::way].flatten(), np.zeros((3, n), np.int64), 1
        search[0, order[0]] = _JOINED
        while done < n and least:
            done, least, node = _join(
                darts, heads, room, order, search, done, least, TUNING.stretch
            )
            pair = pair if node < 0 else (int(order[0]), int(node))[::way]
    if pair is None:
        raise InputError("no cut is finite: infinite edges join all nodes", network.file)
    return pair[0], pair[1]


@kernel
def _join(
    darts: Adjacency,
    heads: Ints,
    room: Numbers,
    order: Ints,
    search: Ints,
    done: int,
    least: Number,
    work: int,
) -> tuple[int, Number, int]:
    """Returns how many nodes have joined, the least cut, and the last node that lowered it."""
    (start, dart, to), state, via, queue, weakest = darts, search[0], search[1], search[2], -1
    while done < len(order) and work > 0:
        sink, wanted, drawn = order[done], least, least - least
        while wanted > 0:
            queue[0], state[sink], scanned, end, v = sink, 1, 0, 1, sink
            while scanned < end and state[v] != _JOINED:
                u, scanned = queue[scanned], scanned + 1
                for k in range(start[u], start[u + 1]):
                    work -= 1
                    if state[to[k]] <= 0 and room[dart[k] ^ 1] > 0:
                        v = signed(to[k])
                        via[v] = dart[k] ^ 1
                        if state[v] == _JOINED:
                            break
                        state[v], queue[end], end = 1, v, end + 1
            for i in range(end):
                state[queue[i]] = 0
            if state[v] != _JOINED:
                least, weakest = drawn, sink
                break
            moved, u = wanted, v
            while u != sink:
                moved, u = min(moved, room[via[u]]), signed(heads[via[u]])
            while v != sink:
                room[via[v]] -= moved
                room[via[v] ^ 1] += moved
                v = signed(heads[via[v]])
            wanted, drawn = wanted - moved, drawn + moved
        state[sink], done = _JOINED, done + 1
    return done, least, weakest
