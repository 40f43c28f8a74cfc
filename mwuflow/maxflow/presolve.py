"""Presolve: settle the graph outright, if that can be done within a budget.

A glance at the graph says what is worth trying. Search trees are fastest where paths are short, and
in flat graphs with a thin cut. Pseudoflow is steadier, and does best from the terminal that offers
less. What outlasts both has long paths and is nearly full everywhere: that is for boosting.
"""

from collections.abc import Iterator
from contextlib import suppress
from typing import NamedTuple

import numpy as np

from mwuflow.arrays import Bools
from mwuflow.maxflow.bounds import Candidate, Unbounded
from mwuflow.maxflow.contraction import Contraction, roomy_capacity
from mwuflow.maxflow.exact.leaves import peel_leaves
from mwuflow.maxflow.exact.phases import in_phases
from mwuflow.maxflow.exact.pseudoflow import Pseudoflow
from mwuflow.maxflow.exact.residual import Residual
from mwuflow.maxflow.exact.search_trees import SearchTrees
from mwuflow.network.problem import Problem
from mwuflow.tuning import TUNING


def presolve(problem: Problem) -> Iterator[Candidate]:
    roomy = roomy_capacity(problem)
    if roomy and not (merged := Contraction(problem, roomy)).joins_the_terminals:
        with suppress(Unbounded):  # merging may have joined two infinite paths
            for found in in_phases(merged.problem, _settle):
                if found.final and found.cut and found.cut.capacity < roomy:
                    yield found.carried_back(merged.part, merged.expand)
                    return
    yield from in_phases(problem, _settle)


class _Glance(NamedTuple):
    """What a sample of the inner edges shows."""

    one_way: bool = False  # most of them are
    scattered: bool = False  # most of them join nodes far apart in memory
    thin: bool = False  # they form chains, or some are far weaker than the rest
    short_paths: bool = True  # many nodes are tied to a terminal


_UNSEEN = _Glance()


def _settle(residual: Residual) -> Bools | None:
    n, small = residual.node_count, len(residual.problem.tail) < TUNING.small_edges
    glance = _UNSEEN if small else _glance(residual)
    if not small and len(residual.arcs) < TUNING.chain_degree * n:
        peel_leaves(residual)
    if small or glance.short_paths:
        passes = TUNING.one_way_tree_passes if glance.one_way else TUNING.tree_passes
        in_blocks = not (small or glance.one_way or glance.scattered)
        if (side := _by_trees(residual, passes, in_blocks)) is not None:
            return side
    way = 1 if residual.excess.sum() <= 0 else -1
    pseudoflow = Pseudoflow(residual, way)
    flat = pseudoflow.depth >= TUNING.flat_depth * n**0.5
    passes = TUNING.one_way_passes if glance.one_way and not flat else TUNING.pseudoflow_passes
    if flat and glance.thin and not glance.short_paths:
        del pseudoflow
        if (side := _by_trees(residual, TUNING.thin_tree_passes)) is not None:
            return side
        pseudoflow, passes = Pseudoflow(residual, way), TUNING.tree_passes
    if flat and glance.scattered and not glance.one_way:
        passes = 0
    if not pseudoflow.run(max(passes, TUNING.least_steps / (residual.size + 1))):
        return None
    if way < 0:  # that gave the smallest source side
        del pseudoflow
        pseudoflow = Pseudoflow(residual)
    return pseudoflow.cut_off


def _by_trees(residual: Residual, passes: float, in_blocks: bool = False) -> Bools | None:
    if (side := SearchTrees(residual).run(passes, in_blocks)) is None:
        residual.reset()  # pseudoflow is far slower after search trees than from the start
    return side


def _glance(residual: Residual) -> _Glance:
    (tail, head, cap, back), n = residual.problem.sample(), residual.node_count
    tail, head = (residual.place[end].astype(np.int64) for end in (tail, head))
    inner = (np.maximum(tail, head) < n) & ((cap > 0) | (back > 0))
    if not inner.any():
        return _UNSEEN
    widths, degree = np.sort(np.maximum(cap, back)[inner]), len(residual.arcs) / n
    weak, usual = (widths.item(int(share * len(widths))) for share in (TUNING.weak_share, 0.5))
    one_way = np.mean((np.minimum(cap, back) == 0)[inner]) > 0.5
    closure = one_way and degree > TUNING.closure_degree
    return _Glance(
        one_way=one_way,
        scattered=np.mean(np.abs(tail - head)[inner] > TUNING.far_apart * n) > 0.5,
        thin=TUNING.weak_ratio * weak <= usual or degree < TUNING.chain_degree,
        short_paths=residual.ties >= TUNING.tied_share * n and not closure,
    )
