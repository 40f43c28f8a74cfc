"""The cheapest circulation, by Goldberg and Tarjan's cost scaling (1990), on integers.

An arc's reduced cost is its cost, plus its tail's price, less its head's. A flow is ε-optimal if no
arc with room has one below −ε. Each phase divides ε, fills the arcs with a negative reduced cost,
and pushes the surpluses along such arcs, lowering prices where there is none. Costs are multiplied
by more than the number of nodes, so that ε = 1 means optimal.
"""

from typing import NamedTuple

import numpy as np

from mwuflow.arrays import Ints, Number, Numbers
from mwuflow.compiled.kernel import kernel, signed, subroutine
from mwuflow.compiled.threads import checkpoint
from mwuflow.network.adjacency import adjacency
from mwuflow.network.numbers import total
from mwuflow.tuning import TUNING

PATH = 4  # arcs that a surplus is pushed along at once
_LOWEST = -(2**61)  # price in 64 bits
_FIRST, _COUNT, _RELABELS = range(3)  # of the queue of nodes with a surplus


class _Arcs(NamedTuple):
    start: Ints
    to: Ints
    mate: Ints
    cursor: Ints


def cheapest_circulation(
    nodes: int, tail: Ints, head: Ints, up: Numbers, down: Numbers, cost: Numbers
) -> tuple[Numbers, Numbers]:
    """How much to add on each edge, between −down and up, and prices that prove it cheapest."""
    start, dart, to = adjacency(nodes, tail, head)
    place = np.empty(len(dart), np.uint32)
    place[dart] = np.arange(len(dart), dtype=np.uint32)
    arcs, bits = _Arcs(start, to, place[dart ^ 1], start[:-1].copy()), nodes.bit_length()
    rooms, costs = np.stack([up, down], axis=1).ravel(), np.stack([cost, -cost], axis=1).ravel()
    fits = total(rooms) < 2**61 and int(costs.max(initial=0)) << bits < 2**56
    for kind in [np.int64, object][not fits :]:  # Python's integers are slow, but never wrap
        room = rooms.astype(kind)[dart]
        if (price := _scale(arcs, room, costs.astype(kind)[dart], bits)) is not None:
            break
    assert price is not None
    return up - room[place[::2]], price


def _scale(arcs: _Arcs, room: Numbers, cost: Numbers, bits: int) -> Numbers | None:
    """Changes `room`. Returns exact prices, or None if they outgrow the arrays."""
    n, scaled = len(arcs.cursor), cost << bits
    excess, price = np.zeros(n, room.dtype), np.zeros(n, room.dtype)
    queue, state, path = (
        np.empty(n + 1, np.uint32),
        np.zeros(3, np.int64),
        np.empty(PATH, np.uint32),
    )
    ranks = np.empty(n, np.int64), np.full(TUNING.cost_ranks * n + 2, -1, np.int32)
    entries, waiting = np.empty((len(room) + n, 2), np.int32), np.empty(n, bool)
    shift = int(scaled.max(initial=0)).bit_length()  # ε is 2**shift
    while True:
        if shift < bits + TUNING.cost_bits:  # the flow is often optimal long before ε is 1
            exact, work = price >> bits, 2 * len(room) if shift else -1
            if _settle_prices(arcs, room, cost, exact, queue, waiting, work):
                return exact
        shift = max(0, shift - TUNING.cost_bits)
        _fill_bargains(arcs, room, scaled, excess, price, queue, state)
        eps, most = 1 << shift, min(len(ranks[1]) - 1, 2**59 >> shift or 2**59)
        while state[_COUNT]:
            checkpoint()
            if state[_RELABELS] >= TUNING.cost_relabels * n:
                _lower_prices(arcs, room, scaled, excess, price, shift, most, *ranks, entries)
                state[_RELABELS] = 0
            limits = eps, int(TUNING.cost_relabels * n) + 1, TUNING.stretch
            floor = _LOWEST if room.dtype.kind == "i" else -float("inf")
            if not _discharge(
                arcs, room, scaled, excess, price, queue, state, path, floor, *limits
            ):
                return None


@subroutine
def _enqueue(queue: Ints, state: Ints, u: int) -> None:
    end = state[_FIRST] + state[_COUNT]
    queue[end - len(queue) if end >= len(queue) else end] = u
    state[_COUNT] += 1


@kernel
def _fill_bargains(
    arcs: _Arcs,
    room: Numbers,
    cost: Numbers,
    excess: Numbers,
    price: Numbers,
    queue: Ints,
    state: Ints,
) -> None:
    start, to, mate, cursor = arcs
    for u in range(len(price)):
        cursor[u] = start[u]
        for k in range(start[u], start[u + 1]):
            if room[k] > 0 and cost[k] + price[u] < price[to[k]]:
                excess[u] -= room[k]
                excess[to[k]] += room[k]
                room[mate[k]] += room[k]
                room[k] = 0
    state[_FIRST], state[_COUNT], state[_RELABELS] = 0, 0, 2**62
    for u in range(len(price)):
        if excess[u] > 0:
            _enqueue(queue, state, u)


@kernel
def _discharge(
    arcs: _Arcs,
    room: Numbers,
    cost: Numbers,
    excess: Numbers,
    price: Numbers,
    queue: Ints,
    state: Ints,
    path: Ints,
    floor: Number,
    eps: int,
    relabels: int,
    work: int,
) -> bool:
    """Push surpluses along short paths. Returns False if a price falls through the floor."""
    start, to, mate, cursor = arcs
    while state[_COUNT] and work > 0 and state[_RELABELS] < relabels:
        u = tip = queue[state[_FIRST]]
        if excess[u] <= 0:
            state[_FIRST] = 0 if state[_FIRST] + 1 == len(queue) else state[_FIRST] + 1
            state[_COUNT] -= 1
            continue
        length = 0
        while length < PATH and excess[tip] >= 0:
            k, end, here = signed(cursor[tip]), signed(start[tip + 1]), price[tip]
            while k < end and not (room[k] > 0 and cost[k] + here < price[to[k]]):
                k += 1
            work -= 1 + k - signed(cursor[tip])
            if k < end:
                cursor[tip] = path[length] = k
                tip, length = to[k], length + 1
                continue
            # The way back counts too, so that a dead end's price falls by a finite amount.
            k = signed(mate[path[length - 1]]) if length else -1
            best, found = price[to[k]] - cost[k], length > 0
            for k in range(start[tip], end):
                if room[k] > 0 and (not found or price[to[k]] - cost[k] > best):
                    best, found = price[to[k]] - cost[k], True
            price[tip], cursor[tip] = best - eps, start[tip]
            if best < floor:
                return False
            state[_RELABELS] += 1
            if length:
                length -= 1
                tip = to[mate[path[length]]]
        for step in range(length):
            k, v = signed(path[step]), to[path[step]]
            amount = min(room[k], excess[u])
            room[k] -= amount
            room[mate[k]] += amount
            excess[u] -= amount
            excess[v] += amount
            stays = step + 1 == length or room[path[step + 1]] < excess[v]
            if stays and 0 < excess[v] <= amount and v != queue[state[_FIRST]]:
                _enqueue(queue, state, v)
            u = v
    return True


@kernel
def _lower_prices(
    arcs: _Arcs,
    room: Numbers,
    cost: Numbers,
    excess: Numbers,
    price: Numbers,
    shift: int,
    most: int,
    rank: Ints,
    bucket: Ints,
    entries: Ints,
) -> None:
    """Give every surplus a way to a deficit, by Dijkstra's algorithm in steps of ε."""
    (start, to, mate, cursor), used, left, top = arcs, 0, 0, 0
    for u in range(len(price)):
        rank[u], left = most, left + int(excess[u] > 0)
        if excess[u] < 0:
            rank[u], entries[used, 0], entries[used, 1], bucket[0] = 0, u, bucket[0], used
            used += 1
    level = 0
    while left and level <= top:
        if bucket[level] < 0:
            level += 1
            continue
        v, bucket[level] = entries[bucket[level], 0], entries[bucket[level], 1]
        if rank[v] != level:
            continue
        left -= int(excess[v] > 0)
        for k in range(start[v], start[v + 1]):
            u = to[k]
            if rank[u] > level and room[mate[k]] > 0:
                new = level + 1 + ((price[u] - cost[k] - price[v]) >> shift)
                if new < rank[u]:
                    rank[u], entries[used, 0], entries[used, 1] = new, u, bucket[new]
                    bucket[new], used, top = used, used + 1, max(top, new)
    for emptied in range(level, top + 1):
        bucket[emptied] = -1
    for u in range(len(price)):
        price[u] -= int(min(rank[u], level)) << shift
        cursor[u] = start[u]


@kernel
def _settle_prices(
    arcs: _Arcs,
    room: Numbers,
    cost: Numbers,
    price: Numbers,
    queue: Ints,
    waiting: Ints,
    work: int,
) -> bool:
    """Bellman–Ford from nearly right prices. Returns whether it ended within `work`, if ≥ 0."""
    start, to, _, _ = arcs
    for u in range(len(price)):
        queue[u], waiting[u] = u, True
    first, last, limited = 0, len(price), work >= 0
    while first != last:
        u, first = queue[first], (first + 1) % len(queue)
        waiting[u], work = False, work - signed(start[u + 1] - start[u])
        if limited and work < 0:
            return False
        for k in range(start[u], start[u + 1]):
            v = to[k]
            if room[k] > 0 and price[u] + cost[k] < price[v]:
                price[v] = price[u] + cost[k]
                if not waiting[v]:
                    waiting[v], queue[last], last = True, v, (last + 1) % len(queue)
    return True
