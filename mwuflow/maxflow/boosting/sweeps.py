"""The upper bound: rank the nodes, and find the smallest cut between two ranks in one pass."""

import numpy as np

from mwuflow.arrays import Floats, Ints
from mwuflow.compiled.kernel import kernel, span
from mwuflow.electrical.graph import BlockGraph
from mwuflow.maxflow.boosting.scaling import Scaled
from mwuflow.maxflow.bounds import Cut, cut_at, smaller

LEVELS = 4096


def levels_of(graph: BlockGraph, potential: Floats) -> Ints:
    """Ranks from potentials that are 1 at the source and 0 at the sink."""
    levels, level = min(LEVELS, 4 * graph.node_count), np.empty(len(potential), np.uint32)
    graph.blocks.over_nodes(_to_levels, potential, levels, level)
    level[graph.blocks.sources], level[graph.blocks.sinks] = levels, 0
    return level


def ranks_of(graph: BlockGraph, order: Ints, from_source: bool) -> Ints:
    """Ranks from the order of a search that began at one of the terminals."""
    top, level = len(order) + 1, np.zeros(graph.node_count, np.uint32)
    level[order] = np.arange(len(order), 0, -1, dtype=np.uint32)
    level[graph.blocks.sources if from_source else graph.blocks.sinks] = top
    return level if from_source else top - level


def level_capacities(graph: BlockGraph, scaled: Scaled, level: Ints) -> Floats:
    """The capacity of the cut above each rank. These running sums can cancel, so prove nothing."""

    def changes(first: int, end: int) -> Floats:
        change = np.zeros(int(level[-2]) + 1)
        _add_changes(first, end, graph.tail, graph.head, scaled.cap, scaled.back, level, change)
        return change

    return np.cumsum(sum(graph.blocks.over_edges(changes)))[:-1]


def sweep(graph: BlockGraph, scaled: Scaled, level: Ints, best: Cut) -> Cut:
    """The smallest of these cuts and `best`."""
    capacities = level_capacities(graph, scaled, level)
    if capacities.min() >= scaled.units(best.capacity) * (1 + 1e-6):
        return best
    side = (level > int(capacities.argmin()))[graph.position]
    return best if np.array_equal(side, best.side) else smaller(best, cut_at(graph.problem, side))


@kernel
def _to_levels(first: int, end: int, potential: Floats, levels: int, level: Ints) -> None:
    for u in span(first, end):
        level[u] = int(min(potential[u], 1.0) * levels) if potential[u] > 0 else 0


@kernel
def _add_changes(
    first: int,
    end: int,
    tail: Ints,
    head: Ints,
    cap: Floats,
    back: Floats,
    level: Ints,
    change: Floats,
) -> None:
    """An edge is in every cut between the levels of its ends."""
    for e in span(first, end):
        a, b = level[tail[e]], level[head[e]]
        if a != b:
            amount = cap[e] if a > b else back[e]
            change[min(a, b)] += amount
            change[max(a, b)] -= amount
