"""The crossover: from Hedge's cut to the maximum flow.

Filling the cut splits the problem in two. On the sink's side what arrives drains to the sink, and
the source's side is its mirror image. Whatever gets stuck marks a band around the true cut, and
within that band the stuck amounts cancel. Nodes outside it are settled for good.

Both sides start from no flow. That gives an integer flow on few edges, and is as fast as starting
from Hedge's, whose many small imbalances gather into long waves.
"""

import math
from collections.abc import Iterator
from functools import partial

from mwuflow.arrays import Bools
from mwuflow.compiled.threads import in_parallel
from mwuflow.electrical.graph import BlockGraph
from mwuflow.maxflow.bounds import Candidate, Cut
from mwuflow.maxflow.exact.phases import in_phases
from mwuflow.maxflow.exact.pseudoflow import Pseudoflow
from mwuflow.maxflow.exact.residual import Residual
from mwuflow.tuning import TUNING


def crossover(graph: BlockGraph, cut: Cut, may_give_up: bool = False) -> Iterator[Candidate]:
    """It works in boosting's order of the nodes, which keeps neighbours close."""
    size = graph.node_count + 2 * graph.edge_count
    passes = (
        max(TUNING.crossover_passes, TUNING.crossover_steps / size) if may_give_up else math.inf
    )
    settle = partial(_settle, graph.marks(cut.side), passes)
    for candidate in in_phases(graph.as_problem(), settle):
        yield candidate.carried_back(graph.position, graph.restore)


def _settle(side: Bools, passes: float, residual: Residual) -> Bools | None:
    residual.fill(side)

    def stuck(way: int, within: Bools) -> Bools | None:
        pseudoflow = Pseudoflow(residual, way, within)
        return pseudoflow.cut_off if pseudoflow.run(passes) else None

    halves, large = [(1, ~side), (-1, side)], residual.size >= TUNING.part_edges
    far_band, near_band = in_parallel(lambda i: stuck(*halves[i]), 2, large)
    if far_band is None or near_band is None:
        return None
    cut_off = stuck(1, far_band | near_band)
    return None if cut_off is None else cut_off | (side & ~near_band)
