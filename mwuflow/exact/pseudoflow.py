"""Hochbaum's pseudoflow algorithm (2008), highest label first, on 64-bit integers.

Every dart at a terminal is saturated, which leaves nodes with surpluses and deficits. These sit at
the roots of a forest. A tree with a surplus hangs itself from a neighbour one label lower, and
pushes the surplus towards that neighbour's root, splitting where a dart fills. With no such
neighbour, its labels rise. A label never exceeds the distance to a deficit, so a tree above an
unused label is cut off for good. In the end the nodes that reach no deficit are the largest source
side of a minimum cut.

Any flow within the capacities can be the start. At the start, and now and then, the forest is
dissolved and the labels are set to the true distances: on roads no label ever goes unused.
"""

from collections.abc import Iterator

import numpy as np

from mwuflow.arrays import Bools, Ints
from mwuflow.compiled.kernel import kernel, subroutine
from mwuflow.layout.graph import BlockGraph

# A node's row: the dart to its parent, its first child, its siblings, and where its scans resume.
PARENT, UP, CHILD, NEXT, PREVIOUS, NEXT_CHILD, NEXT_DART, NEXT_ROOT = range(8)
# A label's row: its queue of roots with a surplus, and how many nodes have it.
FIRST, LAST, COUNT = range(3)
NONE = -1
CUT_OFF, TERMINAL = 2**31 - 2, 2**31 - 1  # labels
WORK = 1_000_000  # node visits between two chances to see Ctrl-C
RELABEL_EVERY = 20  # visits for each node of the graph


class Pseudoflow:
    def __init__(self, graph: BlockGraph, room: Ints, excess: Ints) -> None:
        """`room` is the residual capacity of each dart. Both arrays change as the solver runs."""
        self._graph, self._room, self._excess = graph, room, excess
        self._label = np.full(graph.node_count, TERMINAL, np.int32)

    @property
    def source_side(self) -> Bools:
        side = self._label == CUT_OFF
        side[self._graph.blocks.sources] = True
        return side

    def run(self) -> Iterator[None]:
        """Yields after WORK visits at most. At the end no surplus can reach a deficit."""
        graph, n = self._graph, self._graph.node_count
        tree, levels = np.empty((n, 8), np.int32), np.empty((n + 2, 3), np.int32)
        state = *graph.darts, self._room, self._excess, self._label, tree, levels
        queue, period = np.empty(n + 1, np.uint32), RELABEL_EVERY * n
        while (top := _label_by_distance(*state, graph.inner, queue)) > 0:
            for left in range(period, 0, -WORK):
                if (top := _grow_and_push(*state, top, min(left, WORK))) == NONE:
                    break
                yield
            period += period // 4  # so that the forest is left alone in the end


@subroutine
def _enqueue(tree: Ints, levels: Ints, root: int, label: int) -> None:
    tree[root, NEXT_ROOT] = NONE
    if levels[label, FIRST] == NONE:
        levels[label, FIRST] = root
    else:
        tree[levels[label, LAST], NEXT_ROOT] = root
    levels[label, LAST] = root


@kernel
def _label_by_distance(
    start: Ints,
    dart: Ints,
    to: Ints,
    room: Ints,
    excess: Ints,
    label: Ints,
    tree: Ints,
    levels: Ints,
    inner: Bools,
    queue: Ints,
) -> int:
    """Make each node its own tree, labelled with its distance to a deficit.

    Returns the highest label of a surplus that is not cut off, or 0 if there is none.
    """
    end = 0
    for u in range(len(label)):
        if inner[u]:
            label[u] = 0 if excess[u] < 0 else CUT_OFF
            queue[end] = u
            end += int(excess[u] < 0)
            tree[u, PARENT] = tree[u, CHILD] = NONE
            tree[u, NEXT_DART] = start[u]
    for level in range(len(levels)):
        levels[level, FIRST], levels[level, COUNT] = NONE, 0
    done = top = 0
    while done < end:
        u = queue[done]
        done += 1
        levels[label[u], COUNT] += 1
        if excess[u] > 0:
            top = label[u]
            _enqueue(tree, levels, u, top)
        for k in range(start[u], start[u + 1]):
            if label[to[k]] == CUT_OFF and room[dart[k] ^ 1] > 0:
                label[to[k]], queue[end] = label[u] + 1, to[k]
                end += 1
    return top


@subroutine
def _attach(tree: Ints, child: int, parent: int, up: int) -> None:
    sibling = tree[parent, CHILD]
    tree[child, PARENT], tree[child, UP] = parent, up
    tree[child, NEXT], tree[child, PREVIOUS], tree[parent, CHILD] = sibling, NONE, child
    if sibling != NONE:
        tree[sibling, PREVIOUS] = child


@subroutine
def _detach(tree: Ints, child: int) -> None:
    before, after = tree[child, PREVIOUS], tree[child, NEXT]
    if before == NONE:
        tree[tree[child, PARENT], CHILD] = after
    else:
        tree[before, NEXT] = after
    if after != NONE:
        tree[after, PREVIOUS] = before
    tree[child, PARENT] = NONE


@subroutine
def _hang(tree: Ints, node: int, parent: int, up: int) -> None:
    """Make `node` the top of its tree, by reversing its path to the root, below `parent`."""
    while node != NONE:
        above, old_up = tree[node, PARENT], tree[node, UP]
        if above != NONE:
            _detach(tree, node)
        _attach(tree, node, parent, up)
        node, parent, up = above, node, old_up ^ 1


@subroutine
def _push(tree: Ints, levels: Ints, room: Ints, excess: Ints, label: Ints, u: int) -> int:
    """Push the surplus of u to its root. What a dart cannot take stays, on a tree of its own."""
    steps, had_surplus = 0, True
    while excess[u] > 0 and tree[u, PARENT] != NONE:
        parent, up = tree[u, PARENT], tree[u, UP]
        amount = min(excess[u], room[up])
        had_surplus = excess[parent] > 0
        room[up] -= amount
        room[up ^ 1] += amount
        excess[parent] += amount
        excess[u] -= amount
        if excess[u] > 0:
            _detach(tree, u)
            _enqueue(tree, levels, u, label[u])
        u, steps = parent, steps + 1
    if excess[u] > 0 and not had_surplus:
        _enqueue(tree, levels, u, label[u])
    return steps


@subroutine
def _cut_off(tree: Ints, levels: Ints, label: Ints, root: int) -> int:
    u, size = root, 0
    while True:
        levels[label[u], COUNT] -= 1
        label[u], size = CUT_OFF, size + 1
        if tree[u, CHILD] != NONE:
            u = tree[u, CHILD]
            continue
        while u != root and tree[u, NEXT] == NONE:
            u = tree[u, PARENT]
        if u == root:
            return size
        u = tree[u, NEXT]


@kernel
def _grow_and_push(
    start: Ints,
    dart: Ints,
    to: Ints,
    room: Ints,
    excess: Ints,
    label: Ints,
    tree: Ints,
    levels: Ints,
    top: int,
    budget: int,
) -> int:
    """Process roots, highest first. Returns the label to resume at, or NONE when none is left."""
    while top >= 0 and budget > 0:
        root = levels[top, FIRST]
        if root == NONE:
            top -= 1
            continue
        levels[top, FIRST] = tree[root, NEXT_ROOT]
        if top > 0 and (levels[top - 1, COUNT] == 0 or top >= len(label)):
            budget -= _cut_off(tree, levels, label, root)
            continue
        # Depth-first over the nodes that share the root's label; each rises after its children.
        u, entering = root, True
        while True:
            if entering:
                budget -= 1
                k, end = np.int64(tree[u, NEXT_DART]), np.int64(start[u + 1])
                while k < end and not (label[to[k]] == top - 1 and room[dart[k]] > 0):
                    k += 1
                tree[u, NEXT_DART] = k
                if k < end:
                    _hang(tree, u, int(to[k]), int(dart[k]))
                    budget -= _push(tree, levels, room, excess, label, root)
                    break
                child = tree[u, CHILD]
            else:
                child = tree[u, NEXT_CHILD]
            while child != NONE and label[child] != top:
                child = tree[child, NEXT]
            entering = child != NONE
            if entering:
                tree[u, NEXT_CHILD], u = tree[child, NEXT], child
                continue
            label[u], tree[u, NEXT_DART] = top + 1, start[u]
            levels[top, COUNT] -= 1
            levels[top + 1, COUNT] += 1
            if u == root:
                top += 1
                _enqueue(tree, levels, root, top)
                break
            u = tree[u, PARENT]
    return top
