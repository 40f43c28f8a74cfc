"""A residual graph and its search trees, kept between solves (Kohli and Torr, 2005).

Any flow within the capacities will do as a start, so a change only adds to some surpluses and
deficits, and only the trees around those nodes need repair. A source is a node with a surplus
without end. Nothing pools here, so it is enough that what meets at one node fits 64 bits.
"""

import math
from typing import NamedTuple

import numpy as np

from mwuflow.arrays import Bools, Ints, Numbers, Rows, frozen
from mwuflow.compiled.kernel import kernel, signed
from mwuflow.maxflow.exact.residual import NONE, Residual
from mwuflow.maxflow.exact.search_trees import SearchTrees
from mwuflow.network.numbers import binary_exponent
from mwuflow.network.problem import Problem
from mwuflow.tuning import TUNING

_FIRST_BITS, _MOST_BITS = 54, 58  # of the amounts at a node, at first and as they grow
_INFINITE, _ENDLESS = 2**59, 2**61  # an edge, and a terminal's amount


class Terms(NamedTuple):
    problem: Problem  # only its edges count
    sources: Ints
    sinks: Ints
    supply: Numbers | None
    demand: Numbers | None
    whole_amounts: bool

    @property
    def integral(self) -> bool:
        return self.problem.integral and self.whole_amounts


class WarmFlow:
    @staticmethod
    def of(terms: Terms, flow: Numbers) -> "WarmFlow | None":
        """From a maximum flow. None if the numbers are too large to keep."""
        arrays = terms.problem.cap, terms.supply, terms.demand
        if any(array is not None and array.dtype.hasobject for array in arrays):
            return None
        bits = binary_exponent(load := (edge_load := _load(terms.problem)) + _largest(terms))
        if not (load < 2**_FIRST_BITS if terms.integral else 1e-250 < load < 1e250):
            return None
        warm = WarmFlow(terms, 0 if terms.integral else bits - _FIRST_BITS, flow, edge_load)
        warm.solve(terms)
        return warm

    def __init__(self, terms: Terms, exponent: int, flow: Numbers, load: float) -> None:
        self._terms, self._exponent, problem = terms, exponent, terms.problem
        cap, back = map(self._units, problem.edges[2:])
        self._load, self._cap = load, cap
        self.has_infinite = any((limit == _INFINITE).any() for limit in (cap, back))
        opened = frozen(np.maximum(cap, 1)), frozen(back)  # a closed edge may be raised later
        self._residual = Residual(
            problem._replace(cap=opened[0], back=opened[1], integral=True), _INFINITE
        )
        self._amounts = np.zeros((2, problem.node_count), np.int64)
        self._changed = np.zeros(problem.node_count, bool)
        self._trees = SearchTrees(self._residual)
        sent = np.rint(np.ldexp(flow, -exponent)) if flow.dtype.kind == "f" else flow
        self._set(np.arange(len(cap)), opened[0], cap, back, sent.astype(np.int64))
        self._solved: Terms | None = None

    def solve(self, terms: Terms) -> tuple[Bools, int | None] | None:
        """The largest source side, and for integers the value. None if a fresh start is better."""
        if not self._take_edges(terms) or not self._take_amounts(terms):
            return None
        self._terms = self._solved = terms
        self._trees.repair(self._changed)
        if (side := self._trees.run(TUNING.tree_passes, in_blocks=True)) is None:
            return None
        value, rough = _value(self._amounts[0], self._residual.excess)
        if terms.integral:
            return (side, value) if rough < 2**62 else None
        return (side, None) if self._residual.size <= 1e-11 * rough else None

    def _units(self, amounts: Numbers) -> Ints:
        if amounts.dtype.kind == "f" or self._exponent:
            amounts = np.minimum(amounts * 2.0**-self._exponent, _INFINITE)
        return amounts.astype(np.int64)

    def _take_edges(self, terms: Terms) -> bool:
        old, new = self._terms.problem, terms.problem
        if terms.integral != self._terms.integral:
            return False
        if new is old:
            return True
        if new.cap.dtype.hasobject or not all(map(np.array_equal, new[:2], old[:2])):
            return False
        edges = np.flatnonzero((new.cap != old.cap) | (new.back != old.back))
        amounts = np.r_[new.cap[edges], new.back[edges]].astype(float)
        self._load += amounts.sum()
        cap, back = self._units(new.cap[edges]), self._units(new.back[edges])
        widest = np.iinfo(self._residual.arcs.dtype["room"]).max
        if self._load >= 2.0 ** (_MOST_BITS + self._exponent) or (cap + back > widest).any():
            return False
        self._set(edges, self._cap[edges], cap, back, 0 * cap)
        self._cap[edges] = cap
        return True

    def _set(self, edges: Ints, old: Ints, cap: Ints, back: Ints, more: Ints) -> None:
        residual = self._residual
        state = residual.arc_of, residual.arcs, residual.excess, self._changed
        _set_edges(edges, old.astype(np.int64), cap, back, more, *state)

    def _take_amounts(self, terms: Terms) -> bool:
        old = self._solved
        for row, (nodes, amounts) in enumerate([terms[1:4:2], terms[2:5:2]]):
            if old and amounts is old[3 + row] and nodes is old[1 + row]:
                continue
            if amounts is not None and (
                amounts.dtype.hasobject
                or self._load + amounts.max(initial=0) >= 2.0 ** (_MOST_BITS + self._exponent)
            ):
                return False
            held = self._amounts[row]
            new = np.zeros_like(held) if amounts is None else self._units(amounts)
            new[nodes] = _ENDLESS
            _set_amounts(new, held, 1 - 2 * row, self._residual.excess, self._changed)
        return True


def _load(problem: Problem) -> float:
    """The most that the edges can bring to one node."""
    with np.errstate(over="ignore"):
        width = problem.cap.astype(float) + problem.back
        if math.inf in width:  # an infinite edge may gather everything
            return float(sum(x[x != math.inf].sum(dtype=float) for x in problem.edges[2:]))
        ends = (np.bincount(end, width, problem.node_count) for end in problem.edges[:2])
        return float(np.max(sum(ends), initial=0))


def _largest(terms: Terms) -> float:
    return sum(float(amounts.max(initial=0)) for amounts in terms[3:5] if amounts is not None)


@kernel
def _set_edges(
    edges: Ints,
    old: Ints,
    cap: Ints,
    back: Ints,
    more: Ints,
    arc_of: Ints,
    arcs: Rows,
    excess: Ints,
    changed: Bools,
) -> None:
    """Give edges new limits, and add `more` to their flow, as far as those allow."""
    for i in range(len(edges)):
        if arc_of[edges[i]] != NONE:
            along = arcs[arc_of[edges[i]]]
            against = arcs[along["mate"]]
            before = old[i] - signed(along["room"])
            flow = max(-back[i], min(before + more[i], cap[i]))
            along["room"], against["room"] = cap[i] - flow, back[i] + flow
            excess[along["to"]] += flow - before
            excess[against["to"]] -= flow - before
            changed[along["to"]] = changed[against["to"]] = True


@kernel
def _set_amounts(new: Ints, held: Ints, sign: int, excess: Ints, changed: Bools) -> None:
    for u in range(len(new)):
        if new[u] != held[u]:
            excess[u] += sign * (new[u] - held[u])
            held[u], changed[u] = new[u], True


@kernel
def _value(supply: Ints, excess: Ints) -> tuple[int, float]:
    """All the supply less what is left of it: exactly, unless the float says that it wrapped."""
    value, rough = signed(0), 0.0
    for u in range(len(supply)):
        used = supply[u] - max(excess[u], 0)
        value, rough = value + used, rough + used
    return value, rough
