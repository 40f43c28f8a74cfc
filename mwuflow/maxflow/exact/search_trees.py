"""Augmenting paths by search trees from both ends (Boykov and Kolmogorov, 2004).

Trees grow from the surpluses along the room, and from the deficits against it. Where two meet, flow
goes from root to root. A node whose arc to its parent fills is an orphan, and finds another parent
in its tree or drops out. It is the fastest way known where paths are short or the cut is thin, and
has no good bound elsewhere, so it runs under a budget.

Blocks of nodes can be solved side by side first, and their trees kept (Liu and Sun, 2010).
"""

from functools import partial

import numpy as np

from mwuflow.arrays import Bools, Ints, Rows
from mwuflow.compiled.kernel import kernel, signed, span, subroutine, unsigned
from mwuflow.compiled.threads import checkpoint, in_parallel
from mwuflow.maxflow.exact.residual import NONE, Residual, facing, push
from mwuflow.tuning import TUNING

ROOT, ORPHAN = unsigned(NONE - 1), unsigned(NONE - 2)  # in place of a parent
# `up` is the arc that carries flow between a node and its parent. `depth` was right at the time
# `stamp`. The last active node points at itself. The children of a freed orphan are its heirs,
# and go before the other orphans.
_NODE = np.dtype([(name, "u4") for name in ("parent", "up", "depth", "active", "orphan", "stamp")])
_FIRST, _LAST, _ORPHANS, _FIRST_HEIR, _LAST_HEIR, _CLOCK, _SCANNED, _NEXT_ARC = range(8)


class SearchTrees:
    def __init__(self, residual: Residual) -> None:
        n, self._residual = residual.node_count, residual
        self._side, self._nodes, self._waiting = (
            np.empty(n, np.int8),
            np.empty(n, _NODE),
            np.empty(n, bool),
        )
        self._clock, self._planted, self._orphans = 0, False, NONE

    def run(self, passes: float, in_blocks: bool = False) -> Bools | None:
        """The nodes that reach no deficit once no more flow fits, or None if the passes ran out.

        The blocks share one budget. Whether it lasts does not depend on the order they run in,
        but the flow that is left when it runs out does, so that must be thrown away.
        """
        split = in_blocks and not self._planted
        wanted = len(self._residual.arcs) // TUNING.block_edges if split else 1
        blocks = min(1 << max(wanted, 1).bit_length() - 1, TUNING.most_blocks)
        account = [int(passes * self._residual.size) + 1]  # then what each stretch took, negated
        while blocks:
            clocks = in_parallel(partial(self._solve, account, blocks), blocks)
            if sum(account) < 0:
                return None
            blocks, self._clock, self._planted, self._orphans = blocks // 2, max(clocks), True, NONE
        return self._side >= 0

    def repair(self, changed: Bools) -> None:
        """After a run: the excess or the arcs of these nodes have changed. Clears the marks."""
        if self._planted and 8 * np.count_nonzero(changed) < len(changed):
            self._clock += 1
            self._orphans = _repair(*self._arrays, np.flatnonzero(changed), self._clock)
        else:
            self._planted = False
        changed[:] = False

    @property
    def _arrays(self) -> tuple[Ints, Rows, Ints, Ints, Rows, Bools]:
        graph = self._residual
        return graph.start, graph.arcs, graph.excess, self._side, self._nodes, self._waiting

    def _solve(self, account: list[int], blocks: int, block: int) -> int:
        n, arrays, left = len(self._side), self._arrays, 0
        first, end, state = n * block // blocks, n * (block + 1) // blocks, np.empty(8, np.uint32)
        _enlist(first, end, *arrays, state, self._clock, self._planted)
        state[_ORPHANS], stretch = self._orphans, min(account[0], TUNING.stretch)
        while left <= 0 <= sum(account):
            checkpoint()
            left = _grow(first, end, *arrays, state, stretch)
            account.append(left - stretch)
        return state.item(_CLOCK)


@kernel
def _repair(
    start: Ints,
    arcs: Rows,
    excess: Ints,
    side: Ints,
    nodes: Rows,
    waiting: Bools,
    changed: Ints,
    clock: int,
) -> int:
    """Make roots of the changed nodes that have an excess. Returns the first of the orphans."""
    orphans = signed(NONE)
    for u in changed:
        waiting[u] = True
        if excess[u]:
            side[u], nodes[u]["parent"] = np.sign(excess[u]), ROOT
            nodes[u]["depth"], nodes[u]["stamp"] = 1, clock
    for u in changed:
        for k in range(signed(start[u]) - 1, start[u + 1]):  # u itself, then its neighbours
            v = signed(arcs[k]["to"]) if k >= start[u] else u
            parent = nodes[v]["parent"]
            waiting[v] |= side[v] != side[u]
            if side[v] == 0 or parent == ORPHAN:
                continue
            if parent == ROOT:
                lost = excess[v] == 0
            else:
                lost = side[parent] != side[v] or arcs[nodes[v]["up"]]["room"] == 0
            if lost:
                nodes[v]["parent"], nodes[v]["orphan"], orphans = ORPHAN, orphans, v
    return orphans


@kernel
def _enlist(
    first: int,
    end: int,
    start: Ints,
    arcs: Rows,
    excess: Ints,
    side: Ints,
    nodes: Rows,
    waiting: Bools,
    state: Ints,
    clock: int,
    planted: bool,
) -> None:
    """Activate the nodes that wait at a seam. At first, make each surplus and deficit a root."""
    state[_FIRST] = state[_FIRST_HEIR] = state[_SCANNED] = NONE
    state[_CLOCK] = clock
    for u in span(first, first if planted else end):
        for k in range(start[u], start[u + 1] if excess[u] > 0 else start[u]):
            v = arcs[k]["to"]
            if first <= v < end and excess[v] < 0:
                amount = min(excess[u], -excess[v], signed(arcs[k]["room"]))
                push(arcs, k, amount)
                excess[u], excess[v] = excess[u] - amount, excess[v] + amount
    for u in span(first, end):
        if not planted:
            node, side[u], waiting[u] = nodes[u], np.sign(excess[u]), excess[u] != 0
            node["parent"], node["depth"], node["stamp"] = ROOT if excess[u] else NONE, 1, 0
            node["active"] = NONE
        if waiting[u]:
            waiting[u] = False
            _activate(nodes, state, u)


@subroutine
def _activate(nodes: Rows, state: Ints, u: int) -> None:
    if nodes[u]["active"] == NONE:
        if state[_FIRST] == NONE:
            state[_FIRST] = u
        else:
            nodes[state[_LAST]]["active"] = u
        nodes[u]["active"] = state[_LAST] = u


@kernel
def _grow(
    first: int,
    end: int,
    start: Ints,
    arcs: Rows,
    excess: Ints,
    side: Ints,
    nodes: Rows,
    waiting: Bools,
    state: Ints,
    work: int,
) -> int:
    """Returns the work left over once the block is solved. Until then, `state` says where it is."""
    u, k = state[_SCANNED], state[_NEXT_ARC]
    while work > 0:
        if state[_ORPHANS] != NONE or state[_FIRST_HEIR] != NONE:
            work -= _adopt(first, end, start, arcs, side, nodes, state)
            continue
        if u == NONE or side[u] == 0:
            u = state[_FIRST]
            if u == NONE:
                return work
            state[_FIRST] = NONE if nodes[u]["active"] == u else nodes[u]["active"]
            nodes[u]["active"], k = NONE, start[u]
            if side[u] == 0:
                continue
        way, node, last = side[u], nodes[u], start[u + 1]
        work -= 1 + signed(last - k)
        while k < last:
            v = arcs[k]["to"]
            if not first <= v < end:
                waiting[u] = True
            elif side[v] != way or (
                nodes[v]["depth"] > node["depth"] + 1 and nodes[v]["stamp"] <= node["stamp"]
            ):
                arc, child = facing(arcs, k, way), nodes[v]
                if arcs[arc]["room"] > 0:
                    if side[v] == -way:
                        work -= _augment(arcs, excess, nodes, state, arc) - signed(last - k)
                        break
                    child["parent"], child["up"] = u, arc
                    child["depth"], child["stamp"] = node["depth"] + 1, node["stamp"]
                    if side[v] == 0:
                        side[v] = way
                        _activate(nodes, state, v)
            k = unsigned(k + 1)
        if k == last:
            u = NONE
    state[_SCANNED], state[_NEXT_ARC] = u, k
    return 0


@subroutine
def _augment(arcs: Rows, excess: Ints, nodes: Rows, state: Ints, bridge: int) -> int:
    """Send what fits from the root on one side of the bridge to the root on the other."""
    ends = arcs[arcs[bridge]["mate"]]["to"], arcs[bridge]["to"]
    amount, steps = signed(arcs[bridge]["room"]), 1
    for u in ends:
        while nodes[u]["parent"] != ROOT:
            amount = min(amount, signed(arcs[nodes[u]["up"]]["room"]))
            u, steps = nodes[u]["parent"], steps + 2
        amount = min(amount, abs(excess[u]))
    push(arcs, bridge, amount)
    for u in ends:
        while nodes[u]["parent"] != ROOT:
            parent, up = nodes[u]["parent"], nodes[u]["up"]
            push(arcs, up, amount)
            if arcs[up]["room"] == 0:
                _orphan(nodes, state, u)
            u = parent
        excess[u] -= amount * np.sign(excess[u])
        if excess[u] == 0:
            _orphan(nodes, state, u)
    state[_CLOCK] += 1
    return steps


@subroutine
def _orphan(nodes: Rows, state: Ints, u: int) -> None:
    nodes[u]["parent"], nodes[u]["orphan"], state[_ORPHANS] = ORPHAN, state[_ORPHANS], u


@subroutine
def _adopt(
    first: int, end: int, start: Ints, arcs: Rows, side: Ints, nodes: Rows, state: Ints
) -> int:
    """Give the first orphan the parent nearest to a root, or free it. Returns the steps taken."""
    waiting = _ORPHANS if state[_FIRST_HEIR] == NONE else _FIRST_HEIR
    u, clock = state[waiting], state[_CLOCK]
    node, way, least, steps = nodes[u], side[u], signed(NONE), 1
    state[waiting], parent = node["orphan"], NONE
    for k in range(start[u], start[u + 1]):
        v, steps = arcs[k]["to"], steps + 1
        if not (first <= v < end and side[v] == way and arcs[facing(arcs, k, -way)]["room"] > 0):
            continue
        above, depth = v, signed(0)
        while nodes[above]["stamp"] != clock and nodes[above]["parent"] < ORPHAN:
            above, depth = nodes[above]["parent"], depth + 1
        steps += depth
        if nodes[above]["parent"] != ORPHAN:
            depth += nodes[above]["depth"]
            if depth < least:
                least, parent, node["up"] = depth, v, facing(arcs, k, -way)
            nodes[above]["stamp"] = clock
            while v != above:
                nodes[v]["stamp"], nodes[v]["depth"] = clock, depth
                v, depth = nodes[v]["parent"], depth - 1
    node["parent"] = parent
    if parent != NONE:
        node["depth"], node["stamp"] = least + 1, clock
        return steps
    side[u] = 0
    for k in range(start[u], start[u + 1]):
        v = arcs[k]["to"]
        if first <= v < end and side[v] == way:
            if arcs[facing(arcs, k, -way)]["room"] > 0:
                _activate(nodes, state, v)
            if nodes[v]["parent"] == u:
                nodes[v]["parent"], nodes[v]["orphan"] = ORPHAN, NONE
                if state[_FIRST_HEIR] == NONE:
                    state[_FIRST_HEIR] = v
                else:
                    nodes[state[_LAST_HEIR]]["orphan"] = v
                state[_LAST_HEIR] = v
    return steps
