"""Before any boosting: find a cut near the maximum flow, and drop what cannot carry flow."""

import math

from mwuflow.arrays import Bools
from mwuflow.electrical.graph import BlockGraph
from mwuflow.errors import InputError
from mwuflow.maxflow.boosting.forests import widest_forest, widths
from mwuflow.maxflow.boosting.scaling import Scaled, scale
from mwuflow.maxflow.boosting.sweeps import ranks_of, sweep
from mwuflow.maxflow.bounds import TOO_LARGE, Cut, cut_at, first_cut, smaller


def narrow(graph: BlockGraph) -> tuple[Cut, Scaled, Bools | None]:
    """A first cut, capacities scaled to it with useless edges closed, and the dead ends."""
    cut = first_cut(graph.problem)
    scaled = scale(graph, cut.capacity)
    if cut.capacity and (scaled.spread or cut.capacity == math.inf):
        cut, scaled = _search_for_scale(graph, cut, scaled)
    if not scaled.wild or cut.capacity == 0:
        return cut, scaled, None
    along, against = scaled.cap > 0, scaled.back > 0
    searches = (graph.blocks.sources, (along, against)), (graph.blocks.sinks, (against, along))
    forward, backward = graph.blocks.both(lambda i: graph.reached(*searches[i]))
    live = ~graph.inner | (forward & backward)
    if live.all():
        return cut, scaled, None
    dead = ~(live[graph.tail] & live[graph.head])
    scaled.cap[dead] = scaled.back[dead] = 0
    return smaller(cut, cut_at(graph.problem, forward[graph.position])), scaled, forward & ~live


def _search_for_scale(graph: BlockGraph, cut: Cut, scaled: Scaled) -> tuple[Cut, Scaled]:
    """Some prefix of a widest-first search is a cut within 2m times the widest path.

    One pass sees only the decades that float32 holds, so passes repeat while the cut falls steeply.
    """
    fall = 0.0
    while cut.capacity and fall < 2**-20:
        before, (cap, back, *_) = scaled.units(min(cut.capacity, 2**scaled.exponent)), scaled
        for roots, room in (graph.blocks.sources, (cap, back)), (graph.blocks.sinks, (back, cap)):
            order = widest_forest(graph, widths(graph, *room), roots).order
            cut = sweep(graph, scaled, ranks_of(graph, order, room[0] is cap), cut)
        if cut.capacity == math.inf:
            raise InputError(TOO_LARGE)
        if (fall := scaled.units(cut.capacity) / before) < 1:
            scaled = scale(graph, cut.capacity)
    return cut, scaled
