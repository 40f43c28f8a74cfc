"""Before any boosting: find a cut near the maximum flow, and drop what cannot carry flow."""

import math
from typing import NamedTuple

import numpy as np

from mwuflow.arrays import Bools
from mwuflow.bounds.cuts import BestCut
from mwuflow.bounds.scaling import Scaled, scale
from mwuflow.errors import InputError
from mwuflow.layout.graph import BlockGraph
from mwuflow.layout.search import widest_forest

TOO_LARGE = "the flow is too large for floating point: scale the capacities down"


class Narrowed(NamedTuple):
    scaled: Scaled
    dead_ends: Bools | None  # nodes that the source reaches but that do not reach the sink


class Unbounded(Exception):
    """A path of infinite darts joins the terminals."""

    def __init__(self, path: list[int]) -> None:
        self.path = path  # darts of the problem


def narrow(graph: BlockGraph, cut: BestCut) -> Narrowed:
    """Improve `cut` by widest-first searches from both terminals, and scale to it.

    Some prefix of such a search is a cut within 2m times the widest path. One pass sees only the
    decades that float32 holds, so the passes repeat while the cut falls steeply.
    """
    if cut.capacity == math.inf:
        bound_by_finite_cut(graph, cut)
    scaled = scale(graph, cut.capacity)
    if (scaled.tame and cut.capacity < math.inf) or cut.capacity == 0:
        return Narrowed(scaled, None)
    while True:
        room, before = scaled.room(), scaled.units(min(cut.capacity, 2**scaled.exponent))
        forward = widest_forest(graph, room, graph.blocks.sources).order
        backward = widest_forest(graph, room, graph.blocks.sinks, inwards=True).order
        cut.sweep_order(scaled, forward, from_source=True)
        cut.sweep_order(scaled, backward, from_source=False)
        if cut.capacity == math.inf:
            raise InputError(TOO_LARGE)
        fall = scaled.units(cut.capacity) / before
        if fall < 1:
            scaled = scale(graph, cut.capacity)
        if fall > 2**-20 or cut.capacity == 0:
            break
    reached, reaching = ~graph.inner, ~graph.inner
    reached[forward] = reaching[backward] = True
    live = reached & reaching
    if not live.all():
        dead = ~(live[graph.tail] & live[graph.head])
        scaled.cap[dead] = scaled.back[dead] = 0
    return Narrowed(scaled, reached & ~reaching)


def bound_by_finite_cut(graph: BlockGraph, cut: BestCut) -> None:
    """Cut around all that the source reaches by infinite darts, or raise Unbounded."""
    infinite = graph.dart_capacities() == math.inf
    forest = widest_forest(graph, infinite.astype(np.float32), graph.blocks.sources)
    side = np.zeros(graph.node_count, bool)
    side[graph.blocks.sources] = side[forest.order] = True
    leaving = graph.crossing(side)
    if not infinite[leaving].any():
        return cut.offer(side)
    path = [int(leaving[infinite[leaving]][0])]
    while graph.inner[node := (graph.head if path[-1] & 1 else graph.tail)[path[-1] >> 1]]:
        path.append(int(forest.via[node]))
    raise Unbounded([int(graph.origin[dart >> 1]) ^ (dart & 1) for dart in reversed(path)])
