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
from mwuflow.maxflow.exact.phases import in_phases
from mwuflow.maxflow.exact.pseudoflow import Pseudoflow
from mwuflow.maxflow.exact.residual import Residual
from mwuflow.maxflow.exact.search_trees import SearchTrees
from mwuflow.network.problem import Problem
from mwuflow.tuning import TUNING

MOST_BLOCKS = 8


def presolve(problem: Problem, every_edge: bool = True) -> Iterator[Candidate]:
    roomy = roomy_capacity(problem)
    if roomy and not (merged := Contraction(problem, roomy)).joins_the_terminals:
        with suppress(Unbounded):  # merging may have joined two infinite paths
            for found in in_phases(merged.problem, _settle, every_edge):
                if found.final and found.cut and found.cut.capacity < roomy:
                    yield found.carried_back(merged.part, merged.expand)
                    return
    yield from in_phases(problem, _settle, every_edge)


class _Glance(NamedTuple):
    """What a sample of the inner edges shows."""

    one_way: bool = False  # most of them are
    scattered: bool = False  # most of them join nodes far apart in memory
    thin: bool = True  # they form chains, or some are far weaker than the rest


_UNSEEN = _Glance()


def _settle(residual: Residual) -> Bools | None:
    n, edges = residual.node_count, len(residual.problem.tail)
    small = edges < TUNING.small_edges
    glance = _UNSEEN if small else _glance(residual)
    closure = glance.one_way and len(residual.arcs) > TUNING.closure_degree * n
    if small or (residual.ties >= TUNING.tied_share * n and not closure):
        blocks = 1 if glance.one_way or glance.scattered else edges // TUNING.block_edges or 1
        blocks = min(1 << blocks.bit_length() - 1, MOST_BLOCKS)
        passes = TUNING.tree_passes / (3 if glance.one_way else 1)
        if (side := SearchTrees(residual).run(passes, blocks)) is not None:
            return side
        glance = glance._replace(thin=False)
        residual.reset()  # pseudoflow is far slower after search trees than from the start
    way = 1 if residual.excess.sum() <= 0 else -1
    pseudoflow, passes = Pseudoflow(residual, way), TUNING.pseudoflow_passes
    flat = pseudoflow.depth >= TUNING.flat_depth * n**0.5
    if flat and glance.thin:
        del pseudoflow
        if (side := SearchTrees(residual).run(TUNING.tree_passes)) is not None:
            return side
        residual.reset()
        pseudoflow, passes = Pseudoflow(residual, way), TUNING.tree_passes
    if glance.one_way:
        passes = TUNING.one_way_passes
    elif flat and glance.scattered:
        passes = 0
    if not pseudoflow.run(max(passes, TUNING.least_steps / (residual.size + 1))):
        return None
    if way < 0:  # that gave the smallest source side
        del pseudoflow
        pseudoflow = Pseudoflow(residual)
    return pseudoflow.cut_off


def _glance(residual: Residual) -> _Glance:
    (tail, head, cap, back), n = residual.problem.sample(), residual.node_count
    tail, head = (residual.place[end].astype(np.int64) for end in (tail, head))
    inner = (np.maximum(tail, head) < n) & ((cap > 0) | (back > 0))
    if not inner.any():
        return _UNSEEN
    widths = np.sort(np.maximum(cap, back)[inner])
    weak = (
        30 * np.asarray(widths[int(TUNING.weak_share * len(widths))]).item()
        <= widths[len(widths) // 2]
    )
    return _Glance(
        one_way=np.mean((np.minimum(cap, back) == 0)[inner]) > 0.5,
        scattered=np.mean(np.abs(tail - head)[inner] > n / 16) > 0.5,
        thin=weak or len(residual.arcs) < 2.2 * n,
    )
