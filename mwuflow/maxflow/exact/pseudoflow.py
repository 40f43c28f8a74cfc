"""Hochbaum's pseudoflow algorithm (2008), highest label first.

Surpluses and deficits sit at the roots of a forest. A tree with a surplus hangs itself from a
neighbour one label lower, and pushes the surplus towards that neighbour's root, splitting where an
arc fills. With no such neighbour, its labels rise. A label never exceeds the distance to a deficit,
so a tree above an unused label is cut off for good.

Whenever the surpluses stop getting nearer, the forest is dissolved and the labels are set to the
true distances: on roads no label ever goes unused.
"""

import numpy as np

from mwuflow.arrays import Bools, Ints, Rows
from mwuflow.compiled.kernel import kernel, signed, subroutine, unsigned
from mwuflow.compiled.threads import checkpoint
from mwuflow.maxflow.exact.residual import NONE, Residual, facing, push
from mwuflow.tuning import TUNING

# `up` is the arc to the parent. The scans of a node's children and arcs resume where they were.
_FIELDS = "parent", "up", "child", "next", "previous", "next_child", "next_arc", "next_root"
_NODE = np.dtype([(name, "u4") for name in _FIELDS])
# A label's queue of roots with a surplus, its length, and how many nodes have the label.
_LEVEL = np.dtype([(name, "u4") for name in ("first", "last", "roots", "count")])
_LOOK_AHEAD, _FAR_NARROWER = 6, 6  # arcs, and bits
_CUT_OFF, _OUTSIDE = 2**31 - 2, 2**31 - 1  # labels


class Pseudoflow:
    def __init__(self, residual: Residual, way: int = 1, within: Bools | None = None) -> None:
        """With `way` −1 all is mirrored: the deficits travel. Only nodes `within` take part."""
        n = residual.node_count
        self._members = np.arange(n, dtype=np.uint32)[slice(None) if within is None else within]
        count, self._label = len(self._members), np.full(n, _OUTSIDE, np.int32)
        self._pass = residual.size * (count + 1) / (n + 1)
        graph = residual.start, residual.arcs, residual.excess, way
        self._state = *graph, self._label, np.empty(n, _NODE), np.zeros(count + 2, _LEVEL)
        self._queue = np.empty(count + 1, np.uint32)
        self.depth = self._relabel()  # of the farthest surplus that reaches a deficit

    @property
    def cut_off(self) -> Bools:
        """After a full run, the nodes that reach no deficit; mirrored, that no surplus reaches."""
        return self._label == _CUT_OFF

    def run(self, passes: float) -> bool:
        """Returns whether no surplus can reach a deficit any more, within so many passes."""
        left, patience = passes * self._pass, TUNING.relabel_passes * self._pass
        while (top := self.depth) > 0:
            record, idle = top + 1, 0.0
            while top >= 0 and idle < patience:
                if left <= 0:
                    return False
                checkpoint()
                work = int(min(patience / 2, left, TUNING.stretch)) + 1
                top, lowest = _grow_and_push(*self._state, top, work)
                idle = 0 if lowest < record else idle + work
                record, left = min(record, lowest), left - work
            self.depth = self._relabel()
            left -= self._pass
            patience *= 1.1  # so that the forest is left alone in the end
        return True

    def _relabel(self) -> int:
        return _label_by_distance(*self._state, self._members, self._queue)


@subroutine
def _enqueue(nodes: Rows, levels: Rows, root: int, label: int) -> None:
    level = levels[unsigned(label)]
    if level["roots"] == 0:
        level["first"] = root
    else:
        nodes[level["last"]]["next_root"] = root
    level["last"], level["roots"] = root, level["roots"] + 1


@kernel
def _label_by_distance(
    start: Ints,
    arcs: Rows,
    excess: Ints,
    way: int,
    label: Ints,
    nodes: Rows,
    levels: Rows,
    members: Ints,
    queue: Ints,
) -> int:
    """Make each node its own tree, labelled with its distance to a deficit.

    Returns the highest label of a surplus that is not cut off, or 0 if there is none.
    """
    done = end = top = 0
    for u in members:
        if label[u] < _CUT_OFF:  # levels that were never used stay untouched, and cost no memory
            levels[label[u]]["roots"] = levels[label[u]]["count"] = 0
        label[u], queue[end] = 0 if way * excess[u] < 0 else _CUT_OFF, u
        end += int(label[u] == 0)
        nodes[u]["parent"], nodes[u]["child"], nodes[u]["next_arc"] = NONE, NONE, start[u]
    while done < end:
        u, done = queue[done], done + 1
        levels[label[u]]["count"] += 1
        if way * excess[u] > 0:
            top = label[u]
            _enqueue(nodes, levels, u, top)
        for k in range(start[u], start[u + 1]):
            v = arcs[k]["to"]
            if label[v] == _CUT_OFF and arcs[facing(arcs, k, -way)]["room"] > 0:
                label[v], queue[end], end = label[u] + 1, v, end + 1
    return top


@subroutine
def _detach(nodes: Rows, u: int) -> None:
    before, after = nodes[u]["previous"], nodes[u]["next"]
    if before == NONE:
        nodes[nodes[u]["parent"]]["child"] = after
    else:
        nodes[before]["next"] = after
    if after != NONE:
        nodes[after]["previous"] = before
    nodes[u]["parent"] = NONE


@subroutine
def _narrowest(arcs: Rows, label: Ints, way: int, k: int, end: int) -> int:
    """A surplus that passes a narrow exit on a one-way line has a long way back to it."""
    for other in range(k + 1, end):
        if label[arcs[other]["to"]] == label[arcs[k]["to"]]:
            room = signed(arcs[facing(arcs, other, way)]["room"])
            if 0 < room < arcs[facing(arcs, k, way)]["room"] >> _FAR_NARROWER:
                k = unsigned(other)
    return k


@subroutine
def _hang(arcs: Rows, nodes: Rows, u: int, parent: int, up: int) -> None:
    """Make u the top of its tree, by reversing its path to the root, below `parent`."""
    while u != NONE:
        node = nodes[u]
        above, old_up = node["parent"], node["up"] if node["parent"] != NONE else up
        if above != NONE:
            _detach(nodes, u)
        sibling = nodes[parent]["child"]
        node["parent"], node["up"], node["next"], node["previous"] = parent, up, sibling, NONE
        nodes[parent]["child"] = u
        if sibling != NONE:
            nodes[sibling]["previous"] = u
        u, parent, up = above, u, arcs[old_up]["mate"]


@subroutine
def _push_to_root(
    arcs: Rows, excess: Ints, way: int, label: Ints, nodes: Rows, levels: Rows, u: int
) -> int:
    """What an arc cannot take stays behind, on a tree of its own. Returns the steps taken."""
    steps, had_surplus = 0, True
    while way * excess[u] > 0 and nodes[u]["parent"] != NONE:
        parent, up = nodes[u]["parent"], nodes[u]["up"]
        amount = min(way * excess[u], signed(arcs[up]["room"]))
        had_surplus = way * excess[parent] > 0
        push(arcs, up, amount)
        excess[parent] += way * amount
        excess[u] -= way * amount
        if excess[u] != 0:
            _detach(nodes, u)
            _enqueue(nodes, levels, u, label[u])
        u, steps = parent, steps + 2
    if way * excess[u] > 0 and not had_surplus:
        _enqueue(nodes, levels, u, label[u])
    return steps


@subroutine
def _cut_off(label: Ints, nodes: Rows, levels: Rows, root: int) -> int:
    u, size = root, 0
    while True:
        levels[label[u]]["count"] -= 1
        label[u], size = _CUT_OFF, size + 1
        if nodes[u]["child"] != NONE:
            u = nodes[u]["child"]
            continue
        while u != root and nodes[u]["next"] == NONE:
            u = nodes[u]["parent"]
        if u == root:
            return size
        u = nodes[u]["next"]


@kernel
def _grow_and_push(
    start: Ints,
    arcs: Rows,
    excess: Ints,
    way: int,
    label: Ints,
    nodes: Rows,
    levels: Rows,
    top: int,
    work: int,
) -> tuple[int, int]:
    """Take roots, highest first. Returns the label to resume at, or −1, and the lowest one seen."""
    lowest = top
    while top >= 0 and work > 0:
        root, lowest = levels[top]["first"], min(lowest, top)
        if levels[top]["roots"] == 0:
            top -= 1
            continue
        levels[top]["first"], levels[top]["roots"] = (
            nodes[root]["next_root"],
            levels[top]["roots"] - 1,
        )
        if top > 0 and (levels[top - 1]["count"] == 0 or top + 2 >= len(levels)):
            work -= _cut_off(label, nodes, levels, root)
            continue
        # Depth-first over the nodes that share the root's label; each rises after its children.
        u, entering = root, True
        while True:
            node = nodes[u]
            if entering:
                k, end = node["next_arc"], start[u + 1]
                while k < end and not (
                    label[arcs[k]["to"]] == top - 1 and arcs[facing(arcs, k, way)]["room"] > 0
                ):
                    k = unsigned(k + 1)
                work -= 1 + signed(k - node["next_arc"])
                node["next_arc"], node["next_child"] = k, node["child"]
                if k < end:
                    if arcs[facing(arcs, k, -way)]["room"] == 0:
                        k = _narrowest(arcs, label, way, k, min(end, k + _LOOK_AHEAD))
                    _hang(arcs, nodes, u, arcs[k]["to"], facing(arcs, k, way))
                    work -= _push_to_root(arcs, excess, way, label, nodes, levels, root)
                    break
            child = node["next_child"]
            while child != NONE and label[child] != top:
                child, work = nodes[child]["next"], work - 1
            entering = child != NONE
            if entering:
                node["next_child"], u = nodes[child]["next"], child
                continue
            label[u], node["next_arc"] = top + 1, start[u]
            levels[top]["count"] -= 1
            levels[top + 1]["count"] += 1
            if u == root:
                top += 1
                _enqueue(nodes, levels, root, top)
                break
            u = node["parent"]
    return top, lowest
