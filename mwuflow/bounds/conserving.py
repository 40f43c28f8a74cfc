"""Make an integer flow acyclic and conserving, by only ever taking flow away.

The value falls by at most the total deficit, which the lower bound has already allowed for.
Nothing may flow into a source or out of a sink.
"""

import numpy as np

from mwuflow.arrays import Bools, Ints, Numbers
from mwuflow.compiled.kernel import kernel, subroutine
from mwuflow.layout.graph import BlockGraph

_NEW, _OPEN, _DONE = range(3)
WORK = 5_000_000  # steps between two chances to see Ctrl-C


def conserve(graph: BlockGraph, flow: Numbers, excess: Numbers, side: Bools) -> None:
    """Send surpluses back upstream, then deficits downstream. Changes both arrays."""
    order = cancel_cycles(graph, flow, side)
    _take_back(order, 1, *graph.darts, flow, excess)
    _take_back(order[::-1].copy(), -1, *graph.darts, flow, excess)


def cancel_cycles(graph: BlockGraph, flow: Numbers, side: Bools) -> Ints:
    """Remove every cycle from the flow. Returns the inner nodes, downstream ones first.

    If nothing flows back into the source `side` of a cut, its two sides are separate problems.
    """
    adjacency, darts = graph.darts, graph.crossing(side)
    if (np.where(darts & 1, flow[darts >> 1], -flow[darts >> 1]) > 0).any():
        side = np.zeros_like(side)
    cursor = adjacency.start[:-1].copy()

    def cancel(upstream: int) -> Ints:
        state = np.multiply(~graph.inner | (~side if upstream else side), _DONE, dtype=np.uint8)
        path, order = np.empty(graph.node_count, np.uint32), np.empty(graph.node_count, np.uint32)
        progress = (0, 0, 0)
        while progress[0] < graph.node_count:
            progress = _cancel_cycles(*adjacency, flow, state, cursor, path, order, *progress)
        return order[: progress[2]]

    return np.concatenate(graph.blocks.both(cancel))


@subroutine
def _along(flow: Numbers, dart: int) -> int:
    return -flow[dart >> 1] if dart & 1 else flow[dart >> 1]


@kernel
def _cancel_cycles(
    start: Ints,
    dart: Ints,
    to: Ints,
    flow: Numbers,
    state: Bools,
    cursor: Ints,
    path: Ints,
    order: Ints,
    root: int,
    depth: int,
    count: int,
) -> tuple[int, int, int]:
    """Depth-first along the flow. A dart back into the path closes a cycle: subtract its least
    flow, and retreat to the first dart that this empties. Returns where to resume."""
    work = 0
    while work < WORK and root < len(state):
        work += 1
        if depth == 0:
            if state[root] == _DONE:
                root += 1
                continue
            path[0], state[root], depth = root, _OPEN, 1
        u = v = path[depth - 1]
        k = cursor[u]
        while k < start[u + 1]:
            v = to[k]
            if state[v] != _DONE and _along(flow, dart[k]) > 0:
                break
            k += 1
        cursor[u] = k
        if k == start[u + 1]:
            state[u], order[count] = _DONE, u
            depth, count = depth - 1, count + 1
        elif state[v] == _NEW:
            state[v], path[depth] = _OPEN, v
            depth += 1
        else:
            first, weakest, least = depth - 1, depth - 1, _along(flow, dart[k])
            while path[first] != v:
                first -= 1
                amount = _along(flow, dart[cursor[path[first]]])
                if amount <= least:
                    weakest, least = first, amount
            for i in range(first, depth):
                d = dart[cursor[path[i]]]
                flow[d >> 1] += least if d & 1 else -least
                if i > weakest:
                    state[path[i]] = _NEW
            work += depth - first
            depth = weakest + 1
    return root, depth, count


@kernel
def _take_back(
    order: Ints,
    sign: int,
    start: Ints,
    dart: Ints,
    to: Ints,
    flow: Numbers,
    excess: Numbers,
) -> None:
    """With sign 1, cut a node's inflow by its surplus; with −1, its outflow by its deficit."""
    for u in order:
        k = start[u]
        while sign * excess[u] > 0 and k < start[u + 1]:
            d = dart[k]
            taken = sign * max(0, min(sign * excess[u], -sign * _along(flow, d)))
            flow[d >> 1] += -taken if d & 1 else taken
            excess[u] -= taken
            excess[to[k]] += taken
            k += 1
