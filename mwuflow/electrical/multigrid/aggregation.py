"""Make a smaller Laplacian: group nodes along strong edges, and sum the edges between groups.

An aggregate stays within its block. The last two nodes of a block are the ground.
"""

import numpy as np

from mwuflow.arrays import Floats, Ints
from mwuflow.compiled.kernel import kernel

LARGEST = 6  # nodes in one aggregate, unless a node has nowhere else to go
FREE, GROUNDED = 0xFFFFFFFF, 0xFFFFFFFE


@kernel
def measure(
    first: int,
    end: int,
    nodes: tuple[int, int],
    tail: Ints,
    head: Ints,
    weight: Floats,
    linked: Floats,
    grounded: Floats,
    strongest: Floats,
    lower_weight: Floats,
    lower: Ints,
) -> None:
    """Each node's weight to other nodes and to the ground, and its strongest lower neighbour."""
    for u in range(nodes[0], nodes[1]):
        linked[u] = grounded[u] = strongest[u] = lower_weight[u] = 0
    for e in range(first, end):
        u, v, w = tail[e], head[e], weight[e]
        if v >= nodes[1] - 2:
            grounded[u] += w
            continue
        linked[u] += w
        linked[v] += w
        strongest[u] = max(strongest[u], w)
        lower[v] = u if w > lower_weight[v] else lower[v]
        lower_weight[v] = max(lower_weight[v], w)


@kernel
def measure_seam(
    first: int, end: int, tail: Ints, head: Ints, weight: Floats, linked: Floats, strongest: Floats
) -> None:
    for e in range(first, end):
        for u in (tail[e], head[e]):
            linked[u] += weight[e]
            strongest[u] = max(strongest[u], weight[e])


@kernel
def aggregate(
    first: int,
    end: int,
    nodes: tuple[int, int],
    tail: Ints,
    head: Ints,
    weight: Floats,
    linked: Floats,
    grounded: Floats,
    strongest: Floats,
    lower_weight: Floats,
    lower: Ints,
    size: Ints,
    group: Ints,
) -> int:
    """Join each node to a strong neighbour, a free one for choice. Returns the aggregates made.

    Nodes that the ground holds need no coarse correction and stay behind. Aggregates are numbered
    from the block's first node. `linked` becomes the inverse of the Laplacian's diagonal.
    """
    for u in range(nodes[1] - 2, nodes[1]):
        linked[u] = grounded[u] = 0  # the ground never moves, whatever is attached to it
    for u in range(nodes[0], nodes[1]):
        group[u] = GROUNDED if grounded[u] >= linked[u] + linked[u] else FREE
        diagonal = np.float64(linked[u] + grounded[u])
        linked[u] = 1 / diagonal if diagonal > 0 else 0
    count, e = nodes[0], first
    for u in range(nodes[0], nodes[1]):
        row = e
        while e < end and tail[e] == u:
            e += 1
        if group[u] != FREE:
            continue
        weak = 0.25 * np.float64(max(strongest[u], lower_weight[u]))
        best, best_score = u, 0.0
        for k in range(row - 1, e):
            v = lower[u] if k < row else head[k]
            score = np.float64(lower_weight[u] if k < row else weight[k])
            if score < weak or group[v] == GROUNDED:
                continue
            if group[v] != FREE:
                score *= 0.7 if size[group[v]] < LARGEST else 1e-3 / size[group[v]]
            if score > best_score:
                best, best_score = v, score
        if group[best] == FREE:
            group[best], size[count] = count, int(best != u)
            count += 1
        group[u] = group[best]
        size[group[u]] += 1
    return count - nodes[0]


@kernel
def renumber(first: int, end: int, shift: int, ground: int, group: Ints) -> None:
    """Turn aggregate numbers into nodes of the coarse level."""
    for u in range(first, end):
        group[u] = ground if group[u] == GROUNDED else group[u] + shift


@kernel
def contract(
    spans: Ints,
    nodes: tuple[int, int],
    tail: Ints,
    head: Ints,
    weight: Floats,
    group: Ints,
    cursor: Ints,
    slot: Ints,
    first: int,
    new_tail: Ints,
    new_head: Ints,
    new_weight: Floats,
) -> int:
    """Write the coarse edges of the given spans from `first` on, sorted by tail, and summed.

    `nodes` are the coarse nodes that they join. Returns where the coarse edges end.
    """
    for a in range(nodes[0], nodes[1]):
        cursor[a], slot[a] = 0, 0
    for span in range(len(spans)):
        for e in range(spans[span, 0], spans[span, 1]):
            a, b = group[tail[e]], group[head[e]]
            cursor[min(a, b)] += int(a != b)
    end = first
    for a in range(nodes[0], nodes[1]):
        cursor[a], end = end, end + int(cursor[a])
    for span in range(len(spans)):
        for e in range(spans[span, 0], spans[span, 1]):
            a, b = group[tail[e]], group[head[e]]
            if a != b:
                a, b = min(a, b), max(a, b)
                k = cursor[a]
                cursor[a] += 1
                new_tail[k], new_head[k], new_weight[k] = a, b, weight[e]
    kept = first
    for e in range(first, end):
        a, b, w = new_tail[e], new_head[e], new_weight[e]
        k = slot[b]  # one past the latest edge into b
        if k > 0 and new_tail[k - 1] == a:
            new_weight[k - 1] += w
        else:
            new_tail[kept], new_head[kept], new_weight[kept] = a, b, w
            kept += 1
            slot[b] = kept
    return kept
