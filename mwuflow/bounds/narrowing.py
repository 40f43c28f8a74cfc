"""Before any boosting: find a cut near the maximum flow, and drop what cannot carry flow."""

import math
from collections.abc import Callable
from typing import Any, NamedTuple

import numpy as np

from mwuflow.arrays import Bools
from mwuflow.bounds.cuts import BestCut
from mwuflow.bounds.scaling import Scaled, scale
from mwuflow.errors import InputError
from mwuflow.layout.graph import BlockGraph
from mwuflow.layout.search import reached, widest_forest, widths

TOO_LARGE = "the flow is too large for floating point: scale the capacities down"


class Narrowed(NamedTuple):
    scaled: Scaled
    dead_ends: Bools | None  # nodes that the source reaches but that do not reach the sink


class Unbounded(Exception):
    """A path of infinite darts joins the terminals."""

    def __init__(self, path: list[int]) -> None:
        self.path = path  # darts of the problem


def narrow(graph: BlockGraph, cut: BestCut) -> Narrowed:
    """Scale to a good cut, and close the edges that lie on no path from source to sink."""
    if cut.capacity == math.inf:
        bound_by_finite_cut(graph, cut)
    scaled = scale(graph, cut.capacity)
    if cut.capacity and (scaled.spread or cut.capacity == math.inf):
        scaled = _search_for_scale(graph, cut, scaled)
    if not (scaled.one_way or scaled.spread) or cut.capacity == 0:
        return Narrowed(scaled, None)
    forward, backward = _from_both_terminals(graph, scaled, reached)
    live = ~graph.inner | (forward & backward)
    if live.all():
        return Narrowed(scaled, None)
    cut.offer(forward)
    dead = ~(live[graph.tail] & live[graph.head])
    scaled.cap[dead] = scaled.back[dead] = 0
    return Narrowed(scaled, forward & ~live)


def _search_for_scale(graph: BlockGraph, cut: BestCut, scaled: Scaled) -> Scaled:
    """Some prefix of a widest-first search is a cut within 2m times the widest path.

    One pass sees only the decades that float32 holds, so passes repeat while the cut falls steeply.
    """
    fall = 0.0
    while cut.capacity and fall < 2**-20:
        before = scaled.units(min(cut.capacity, 2**scaled.exponent))
        forward, backward = _from_both_terminals(graph, scaled, widest_forest)
        cut.sweep_order(scaled, forward.order, from_source=True)
        cut.sweep_order(scaled, backward.order, from_source=False)
        if cut.capacity == math.inf:
            raise InputError(TOO_LARGE)
        if (fall := scaled.units(cut.capacity) / before) < 1:
            scaled = scale(graph, cut.capacity)
    return scaled


def _from_both_terminals(
    graph: BlockGraph, scaled: Scaled, search: Callable[..., Any]
) -> list[Any]:
    """Search along the darts from the source, and against them from the sink."""
    ways = [
        (widths(graph, scaled.cap, scaled.back), graph.blocks.sources),
        (widths(graph, scaled.back, scaled.cap), graph.blocks.sinks),
    ]
    return graph.blocks.both(lambda way: search(graph, *ways[way]))


def bound_by_finite_cut(graph: BlockGraph, cut: BestCut) -> None:
    """Cut around all that the source reaches by infinite darts, or raise Unbounded."""
    infinite = graph.dart_capacities() == math.inf
    forest = widest_forest(graph, infinite[graph.darts.dart].view(np.uint8), graph.blocks.sources)
    side = np.zeros(graph.node_count, bool)
    side[graph.blocks.sources] = side[forest.order] = True
    leaving = graph.crossing(side)
    if not infinite[leaving].any():
        return cut.offer(side)
    path = [int(leaving[infinite[leaving]][0])]
    while graph.inner[node := (graph.head if path[-1] & 1 else graph.tail)[path[-1] >> 1]]:
        path.append(int(forest.via[node]))
    raise Unbounded([int(graph.origin[dart >> 1]) ^ (dart & 1) for dart in reversed(path)])
