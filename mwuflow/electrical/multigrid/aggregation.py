"""Make a smaller Laplacian: group nodes along strong edges, and sum the edges between groups.

An aggregate stays within its block. The last two nodes of a block are the ground.
"""

from typing import NamedTuple

import numpy as np

from mwuflow.arrays import Floats, Ints
from mwuflow.compiled.kernel import kernel, span

FREE, GROUNDED = 0xFFFFFFFF, 0xFFFFFFFE
_MIXER = np.uint64(0x9E3779B97F4A7C15)  # 2**64 over the golden ratio


class Coarsening(NamedTuple):
    weak: float  # of a node's strongest edge: anything less joins nothing
    joining: float  # how much an existing aggregate is preferred to a new pair
    largest: int  # nodes in one aggregate, unless a node has nowhere else to go
    spread: int  # bits of the contraction's table for the edges of one aggregate


SPARSE = Coarsening(0.4, 1.2, 6, 6)
DENSE = Coarsening(0.3, 8.0, 32, 12)  # an expander's edges only shrink once its nodes are few


@kernel
def measure(
    first: int,
    end: int,
    nodes: tuple[int, int],
    tail: Ints,
    head: Ints,
    weight: Floats,
    rank: Ints,
    weights: Floats,
    strongest: Ints,
) -> None:
    """Each node's weight to other nodes and to the ground, and its strongest edges.

    `rank` is the leading 32 bits of each weight. With the edge's number below them, an integer
    maximum finds the strongest edge to a lower and to an upper node without a branch.
    """
    linked, grounded, across = weights[0], weights[1], weights[2]
    lower, upper, ground = strongest[0], strongest[1], nodes[1] - 2
    for u in span(nodes[0], nodes[1]):
        linked[u] = grounded[u] = across[u] = lower[u] = upper[u] = 0
    for e in span(first, end):
        u, v, w = tail[e], head[e], weight[e]
        if v >= ground:
            grounded[u] += w
            continue
        linked[u] += w
        linked[v] += w
        key = np.uint64(rank[e]) << np.uint64(32) | np.uint64(e)
        upper[u], lower[v] = max(upper[u], key), max(lower[v], key)


@kernel
def measure_seam(
    first: int, end: int, tail: Ints, head: Ints, weight: Floats, weights: Floats
) -> None:
    linked, across = weights[0], weights[2]
    for e in span(first, end):
        for u in (tail[e], head[e]):
            linked[u] += weight[e]
            across[u] = max(across[u], weight[e])


@kernel
def aggregate(
    first: int,
    end: int,
    tail: Ints,
    head: Ints,
    weight: Floats,
    weights: Floats,
    strongest: Ints,
    weak: float,
    joining: float,
    largest: int,
    group: Ints,
) -> int:
    """Join each node to its strongest lower or upper neighbour. Returns the aggregates made.

    Nodes that the ground holds need no coarse correction and stay behind. Aggregates are numbered
    from the block's first node. The first row of `weights` becomes the inverse of the diagonal.
    """
    linked, grounded, across = weights[0], weights[1], weights[2]
    for u in range(end - 2, end):
        linked[u] = grounded[u] = 0  # the ground never moves, whatever is attached to it
    for u in span(first, end):
        group[u] = GROUNDED if grounded[u] >= linked[u] + linked[u] else FREE
        diagonal = np.float64(linked[u] + grounded[u])
        linked[u] = 1 / diagonal if diagonal > 0 else 0
    size, count = grounded, first  # its row is free now; the ground's entries stay 0 for the cycle
    for u in span(first, end):
        if group[u] != FREE:
            continue
        below, above = strongest[0, u], strongest[1, u]
        down, up = below & np.uint64(FREE), above & np.uint64(FREE)
        to_lower = np.float64(weight[down]) if below else 0.0
        to_upper = np.float64(weight[up]) if above else 0.0
        least = weak * max(to_lower, to_upper, np.float64(across[u]))
        best, best_score = np.uint32(u), 0.0
        for edge, score in ((down, to_lower), (up, to_upper)):
            v = np.uint32(tail[edge] ^ head[edge] ^ u) if score > least else np.uint32(u)
            if v == u or group[v] == GROUNDED:
                continue
            if group[v] != FREE:
                members = np.float64(size[group[v]])
                score *= joining if members < largest else 1e-3 / members
            if score > best_score:
                best, best_score = v, score
        if group[best] == FREE:
            group[best], size[count] = count, int(best != u)
            count += 1
        group[u] = group[best]
        size[group[u]] += 1
    return count - first


@kernel
def renumber(first: int, end: int, shift: int, ground: int, group: Ints) -> None:
    """Turn aggregate numbers into nodes of the coarse level."""
    for u in span(first, end):
        group[u] = ground if group[u] == GROUNDED else group[u] + shift


@kernel
def contract(
    first: int,
    end: int,
    tail: Ints,
    head: Ints,
    weight: Floats,
    group: Ints,
    spread: int,
    recent: Ints,
    place: Ints,
    kept: int,
    new_tail: Ints,
    new_head: Ints,
    new_weight: Floats,
) -> int:
    """Write the coarse edges from `kept` on, and return where they end.

    Parallel ones are close together, so a small table of `recent` pairs and their places sums
    nearly all of them; one that it misses only costs time. The loop has no branch to mispredict:
    an edge that is not kept is overwritten by the next.
    """
    mask, last = np.uint64(len(recent) - 1), np.uint32(kept)
    for e in span(first, end):
        a, b = group[tail[e]], group[head[e]]
        a, b = min(a, b), max(a, b)
        pair = np.uint64(a) << np.uint64(32) | np.uint64(b)
        slot = (
            (np.uint64(a) << np.uint64(spread - 3))
            + (np.uint64(b) * _MIXER >> np.uint64(64 - spread))
        ) & mask
        known, earlier = recent[slot] == pair, place[slot]
        new_tail[last], new_head[last], new_weight[last] = a, b, 0
        k = earlier if known else last
        new_weight[k] += weight[e]
        recent[slot], place[slot] = pair if a != b else np.uint64(0), k
        last = np.uint32(last + ((not known) & (a != b)))
    return int(last)
