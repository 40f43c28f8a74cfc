"""Gusfield's equivalent flow tree: n − 1 exact cuts give the flow between any two of n nodes."""

import math

import numpy as np

from mwuflow.arrays import Ints
from mwuflow.network.network import Network
from mwuflow.planning.questions import Answer, Question
from mwuflow.planning.workers import Ask


def is_undirected(network: Network) -> bool:
    return bool(np.array_equal(network.capacity, network.reverse_capacity))


def tree_serves(network: Network, nodes: int, pairs: int) -> bool:
    """Whether a tree answers so many distinct pairs among so many nodes, and in fewer solves."""
    if not 0 < nodes <= pairs or not _has_flow_tree(network):
        return False
    # Otherwise the tree might stop at an unbounded pair that nobody asked about.
    return pairs == math.comb(nodes, 2) or not (network.capacity == math.inf).any()


def _has_flow_tree(network: Network) -> bool:
    """Whether a cut costs the same in both directions, and for every pair that it parts."""
    if network.node_capacity is not None or (network.zones is not None and network.zones.any()):
        return False
    return is_undirected(network)


def answer_by_tree(ask: Ask, nodes: Ints, sources: Ints, sinks: Ints) -> tuple[list[Answer], Ints]:
    """The tree's cuts, and the one that limits each pair. `nodes` are all the pairs' ends."""
    place, parent, cuts = _grow(ask, nodes)
    by_size = sorted(range(len(cuts)), key=lambda cut: cuts[cut].upper_bound)
    rank = np.concatenate([[len(cuts)], np.argsort(by_size)])  # of the link above each place
    weakest = np.full(len(sources), len(cuts))
    pairs, here, there = np.arange(len(sources)), place[sources], place[sinks]
    while len(pairs):
        # A parent has an earlier place, so the later end is never the meeting point.
        later, there = np.maximum(here, there), np.minimum(here, there)
        weakest[pairs] = np.minimum(weakest[pairs], rank[later])
        here = parent[later]
        apart = here != there
        pairs, here, there = pairs[apart], here[apart], there[apart]
    return [cuts[cut] for cut in by_size], weakest


def _grow(ask: Ask, nodes: Ints) -> tuple[Ints, Ints, list[Answer]]:
    """Each node's place in the tree, each place's parent, and the cut above places 1 onwards."""
    place = np.zeros(nodes.max() + 1, np.intp)
    parent: list[int] = [0]
    cuts: list[Answer] = []
    groups = [(int(nodes[0]), nodes[1:])]  # a node of the tree, and those that wait under it
    while groups:
        # Groups do not affect each other, so they are split side by side.
        answers = ask([Question([int(g[0])], [hub], 0, watched=g[1:]) for hub, g in groups])
        halves = []
        for (hub, group), answer in zip(groups, answers, strict=True):
            newcomer, rest, follows = int(group[0]), group[1:], answer.on_source_side
            assert follows is not None
            place[newcomer] = len(parent)
            parent.append(int(place[hub]))
            cuts.append(answer._replace(on_source_side=None))
            halves += [(newcomer, rest[follows]), (hub, rest[~follows])]
        groups = [(hub, group) for hub, group in halves if len(group)]
    return place, np.array(parent), cuts
