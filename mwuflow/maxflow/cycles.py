"""Remove every cycle from a flow, in time m log n (Sleator and Tarjan, 1983).

The search is depth-first along the flow, and each node hangs from the head of the dart that it is
following. A dart back into the same tree closes a cycle, and its least flow is subtracted all
round. Paths are kept in splay trees, so a long cycle costs no more than a short one.
"""

import numpy as np

from mwuflow.arrays import Ints, Number, Numbers, Rows
from mwuflow.compiled.kernel import kernel, signed, subroutine
from mwuflow.compiled.threads import checkpoint
from mwuflow.network.adjacency import Adjacency, adjacency
from mwuflow.tuning import TUNING

# A splay tree holds a path, nearest to the root on the left. Its top's `up` is the path's parent.
_NODE = np.dtype([(name, "i4") for name in ("left", "right", "up", "cursor", "came_from", "state")])
_LOOSE, _HANGING, _DONE = range(3)
# The flow on a node's dart, the least in its subtree, and what its children have yet to lose.
_OWN, _LEAST, _OWED = range(3)


def without_cycles(n: int, tail: Ints, head: Ints, flow: Numbers) -> Numbers:
    amount = cancel_cycles(n, tail, head, flow)[0]
    return np.where(flow < 0, 0 - amount, amount)


def cancel_cycles(n: int, tail: Ints, head: Ints, flow: Numbers) -> tuple[Numbers, Adjacency, Ints]:
    """What is left on each edge, the darts along the flow, and the nodes, downstream ones first."""
    amount = np.abs(flow)
    darts = adjacency(n, tail, head, (flow > 0, flow < 0))
    nodes, order = np.full(6 * n, -1, np.int32).view(_NODE), np.empty(n, np.uint32)
    nodes["cursor"], nodes["state"] = darts.start[:-1], _LOOSE
    arrays = darts, amount, nodes, np.zeros((n, 3), amount.dtype), order
    at = 0, _finish_acyclic(darts.start, darts.to, nodes, order)
    while at[1] < n:
        checkpoint()
        at = _cancel(*arrays, *at, TUNING.stretch // 8 + 2)
    return amount, darts, order


@kernel
def _finish_acyclic(start: Ints, to: Ints, nodes: Rows, order: Ints) -> int:
    """A plain search finishes the nodes that reach no cycle, as most do. Returns their number."""
    count = 0
    for origin in range(len(order)):
        if nodes[origin]["came_from"] >= 0:
            continue
        nodes[origin]["came_from"] = u = origin
        while nodes[origin]["state"] != _DONE:
            node, k = nodes[u], signed(nodes[u]["cursor"])
            while k < start[u + 1] and nodes[to[k]]["state"] == _DONE:
                k += 1
            node["cursor"] = k
            if k == start[u + 1]:
                node["state"], order[count], count = _DONE, u, count + 1
                u = signed(node["came_from"])
            elif nodes[to[k]]["came_from"] < 0:
                nodes[to[k]]["came_from"], u = u, signed(to[k])
            else:
                break
    return count


@subroutine
def _subtract(sums: Numbers, u: int, amount: Number) -> None:
    if u >= 0:
        sums[u, _OWN] -= amount
        sums[u, _LEAST] -= amount
        sums[u, _OWED] += amount


@subroutine
def _pay(nodes: Rows, sums: Numbers, u: int) -> None:
    if sums[u, _OWED]:
        _subtract(sums, nodes[u]["left"], sums[u, _OWED])
        _subtract(sums, nodes[u]["right"], sums[u, _OWED])
        sums[u, _OWED] = 0


@subroutine
def _update(nodes: Rows, sums: Numbers, u: int) -> None:
    sums[u, _LEAST] = sums[u, _OWN]
    for child in (nodes[u]["left"], nodes[u]["right"]):
        if child >= 0:
            sums[u, _LEAST] = min(sums[u, _LEAST], sums[child, _LEAST])


@subroutine
def _side(nodes: Rows, u: int) -> int:
    """−1 for a left child, 1 for a right one, and 0 for the top of a splay tree."""
    up = nodes[u]["up"]
    return 0 if up < 0 else -1 if nodes[up]["left"] == u else 1 if nodes[up]["right"] == u else 0


@subroutine
def _rotate(nodes: Rows, sums: Numbers, u: int) -> None:
    up = signed(nodes[u]["up"])
    node, parent, above = nodes[u], nodes[up], _side(nodes, up)
    _pay(nodes, sums, up)
    _pay(nodes, sums, u)
    if parent["left"] == u:
        inner, parent["left"], node["right"] = node["right"], node["right"], up
    else:
        inner, parent["right"], node["left"] = node["left"], node["left"], up
    if inner >= 0:
        nodes[inner]["up"] = up
    if above < 0:
        nodes[parent["up"]]["left"] = u
    elif above > 0:
        nodes[parent["up"]]["right"] = u
    node["up"], parent["up"] = parent["up"], u
    _update(nodes, sums, up)
    _update(nodes, sums, u)


@subroutine
def _splay(nodes: Rows, sums: Numbers, u: int) -> None:
    while _side(nodes, u) != 0:
        up = signed(nodes[u]["up"])
        if _side(nodes, up) != 0:
            _rotate(nodes, sums, up if _side(nodes, up) == _side(nodes, u) else u)
        _rotate(nodes, sums, u)
    _pay(nodes, sums, u)


@subroutine
def _loosen(darts: Adjacency, amount: Numbers, nodes: Rows, sums: Numbers, u: int) -> int:
    """Cut u from its parent, and write down what is left on its dart. Returns u."""
    _splay(nodes, sums, u)
    node = nodes[u]
    if node["left"] >= 0:
        nodes[node["left"]]["up"] = node["up"]
    node["left"], node["up"], node["state"] = -1, -1, _LOOSE
    amount[darts.dart[node["cursor"]] >> 1] = max(sums[u, _OWN], 0)
    return u


@subroutine
def _leftmost(nodes: Rows, u: int) -> int:
    while nodes[u]["left"] >= 0:
        u = signed(nodes[u]["left"])
    return u


@subroutine
def _root(darts: Adjacency, amount: Numbers, nodes: Rows, sums: Numbers, u: int) -> int:
    """The last node above u that is not done. The path from it to u is its right subtree."""
    below = -1
    while u >= 0:
        _splay(nodes, sums, u)
        nodes[u]["right"] = below
        _update(nodes, sums, u)
        below, u = u, signed(nodes[u]["up"])
    root = _leftmost(nodes, below)
    _splay(nodes, sums, root)
    if nodes[root]["state"] != _DONE:
        return root
    return _loosen(darts, amount, nodes, sums, _leftmost(nodes, signed(nodes[root]["right"])))


@kernel
def _cancel(
    darts: Adjacency,
    amount: Numbers,
    nodes: Rows,
    sums: Numbers,
    order: Ints,
    origin: int,
    count: int,
    work: int,
) -> tuple[int, int]:
    """Returns the node to resume from, and how many are done."""
    (start, dart, to), u = darts, -1
    while work > 0 and count < len(order):
        work -= 1
        if u < 0:
            while nodes[origin]["state"] == _DONE:
                origin += 1
            u = _root(darts, amount, nodes, sums, origin) if nodes[origin]["state"] else origin
        node, k = nodes[u], signed(nodes[u]["cursor"])
        while k < start[u + 1] and (nodes[to[k]]["state"] == _DONE or amount[dart[k] >> 1] <= 0):
            k += 1
        node["cursor"] = k
        if k == start[u + 1]:
            node["state"], order[count], count = _DONE, u, count + 1
            v = signed(node["came_from"])
            hangs = v >= 0 and nodes[v]["state"] == _HANGING and to[nodes[v]["cursor"]] == u
            u = _loosen(darts, amount, nodes, sums, v) if hangs else -1
            continue
        v, edge = signed(to[k]), dart[k] >> 1
        root = _root(darts, amount, nodes, sums, v) if nodes[v]["state"] == _HANGING else v
        if root != u:
            _splay(nodes, sums, u)
            sums[u, _OWN], node["up"], node["state"] = amount[edge], v, _HANGING
            _update(nodes, sums, u)
            nodes[v]["came_from"], u = u, root
            continue
        v = signed(node["right"])
        least = max(min(amount[edge], sums[v, _LEAST]), 0)
        amount[edge] -= least
        _subtract(sums, v, least)
        while amount[edge] > 0:  # find the dart that is empty now; floats may only come close
            _pay(nodes, sums, v)
            weakest, least = v, sums[v, _OWN]
            for child in (nodes[v]["left"], nodes[v]["right"]):
                if child >= 0 and sums[child, _LEAST] <= least:
                    weakest, least = signed(child), sums[child, _LEAST]
            if weakest == v:
                sums[v, _OWN] = 0
                _loosen(darts, amount, nodes, sums, v)
                break
            v = weakest
    return origin, count
