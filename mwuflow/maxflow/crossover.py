"""The crossover: from Hedge's cut to the maximum flow.

Filling the cut splits the problem in two. On the sink's side what arrives drains to the sink, and
the source's side is its mirror image. Whatever gets stuck marks a band around the true cut, and
within that band the stuck amounts cancel. Nodes outside it are settled for good.
"""

import math
from collections.abc import Iterator
from functools import partial
from typing import NamedTuple

import numpy as np

from mwuflow.arrays import Bools, Floats, Ints
from mwuflow.compiled.threads import in_parallel
from mwuflow.maxflow.bounds import Candidate, Cut
from mwuflow.maxflow.exact.phases import in_phases
from mwuflow.maxflow.exact.pseudoflow import Pseudoflow
from mwuflow.maxflow.exact.residual import Residual
from mwuflow.network.problem import Problem
from mwuflow.tuning import TUNING


class Start(NamedTuple):
    """What boosting can pass on besides its cut."""

    place: Ints | None = None  # an order of the nodes that keeps neighbours close
    flow: Floats | None = None  # in units of 2**exponent; only where most edges are busy
    exponent: int = 0


def crossover(
    problem: Problem, cut: Cut, start: Start, passes: float = math.inf, every_edge: bool = True
) -> Iterator[Candidate]:
    settle = partial(_settle, problem, cut.side, start, passes)
    return in_phases(problem, settle, every_edge, start.place)


def _settle(
    problem: Problem, side: Bools, start: Start, passes: float, residual: Residual
) -> Bools | None:
    if start.flow is not None and residual.problem is problem:
        flow = np.ldexp(start.flow, start.exponent - residual.exponent, dtype=float)
        residual.send(np.arange(len(flow)), flow)
    edges = np.flatnonzero(side[problem.tail] != side[problem.head])
    residual.send(edges, np.where(side[problem.tail[edges]], math.inf, -math.inf))
    near = np.zeros(residual.node_count + 2, bool)
    near[residual.place] = side
    near = near[:-2]

    def stuck(way: int, within: Bools) -> Bools | None:
        pseudoflow = Pseudoflow(residual, way, within)
        return pseudoflow.cut_off if pseudoflow.run(passes) else None

    halves = (1, ~near), (-1, near)
    large = len(problem.tail) >= TUNING.part_edges
    far_band, near_band = in_parallel(lambda i: stuck(*halves[i]), 2, large)
    if far_band is None or near_band is None:
        return None
    cut_off = stuck(1, far_band | near_band)
    return None if cut_off is None else cut_off | (near & ~near_band)
