"""The levels of the multigrid, from the graph down to a handful of nodes.

All levels share one set of node arrays, and all but the first one set of edge arrays. So one
compiled call can run through every small level, and memory is reused from round to round.
"""

from itertools import accumulate, pairwise

import numpy as np

from mwuflow.arrays import Floats, Ints
from mwuflow.electrical.multigrid import aggregation
from mwuflow.layout.blocks import Blocks
from mwuflow.layout.graph import BlockGraph

SPLIT_EDGES = 150_000  # a level below one that is smaller than this is a single block
SPLIT_SEAM = 0.4  # and so is one below a level with this share of its edges in the seam

Edges = tuple[Ints, Ints, Floats]


class Hierarchy:
    def __init__(self, graph: BlockGraph) -> None:
        self.graph = graph
        self.levels: list[Blocks] = []
        self.vectors: Floats = np.empty((5, 0))  # the inverse diagonal, and four for the cycle
        self.indices: Ints = np.empty((3, 0), np.uint32)  # each node's aggregate, and scratch

    def edges(self, depth: int) -> Edges:
        return self._coarse if depth else self._fine

    def build(self, conductance: Floats) -> None:
        graph = self.graph
        if not self.levels or self.vectors.dtype != conductance.dtype:
            room = 2 * graph.edge_count + 16  # pages that are never touched cost nothing
            tails, heads = np.empty(room, np.uint32), np.empty(room, np.uint32)
            self._coarse: Edges = (tails, heads, np.empty(room, conductance.dtype))
            self.vectors = np.zeros((5, 2 * graph.node_count + 16), conductance.dtype)
            self.indices = np.zeros((3, self.vectors.shape[1]), np.uint32)
        self._fine: Edges = (graph.tail, graph.head, conductance)
        self.levels = [graph.blocks]
        while self._add_level():
            pass

    def _add_level(self) -> bool:
        """Aggregate the last level. Returns whether the level below it needs aggregating too."""
        depth, fine = len(self.levels) - 1, self.levels[-1]
        counts = self._aggregate(fine, self.edges(depth))
        first_node, first_edge = fine.nodes[-1][1], fine.seam[1] if depth else 0
        inner = first_node - fine.nodes[0][0] - 2 * len(counts)
        seam = fine.seam[1] - fine.seam[0]
        split = len(counts) > 1 and fine.edge_count >= max(SPLIT_EDGES, seam / SPLIT_SEAM)
        split = split and sum(counts) < 0.8 * inner
        starts = list(accumulate((count + 2 * split for count in counts), initial=first_node))
        nodes = list(pairwise(starts)) if split else [(first_node, starts[-1] + 2)]
        self._reserve(nodes[-1][1], first_edge + fine.edge_count)

        def renumber(block: int) -> None:
            first, end = fine.nodes[block]
            ground = nodes[block if split else 0][1] - 1
            aggregation.renumber(first, end, starts[block] - first, ground, self.indices[0])

        fine.each(renumber)
        self.levels.append(self._contract(fine, self.edges(depth), nodes, first_edge))
        if sum(counts) == 0:
            self.vectors[:, first_node : nodes[-1][1]] = 0
        return sum(counts) > 0

    def _aggregate(self, level: Blocks, edges: Edges) -> list[int]:
        linked, grounded, strongest, lower_weight, _ = self.vectors
        group, lower, size = self.indices
        measures = (*edges, linked, grounded, strongest, lower_weight, lower)
        level.each(lambda b: aggregation.measure(*level.edges[b], level.nodes[b], *measures))
        aggregation.measure_seam(*level.seam, *edges, linked, strongest)
        return level.each(
            lambda b: aggregation.aggregate(*level.edges[b], level.nodes[b], *measures, size, group)
        )

    def _contract(
        self, fine: Blocks, edges: Edges, nodes: list[tuple[int, int]], first: int
    ) -> Blocks:
        def contract(spans: list[tuple[int, int]], ends: tuple[int, int], first: int) -> int:
            arrays = (*edges, *self.indices)
            return aggregation.contract(np.array(spans), ends, *arrays, first, *self._coarse)

        if len(nodes) == 1:
            end = contract([*fine.edges, fine.seam], nodes[0], first)
            return Blocks(nodes, [(first, end)], (end, end))
        starts = list(accumulate((end - start for start, end in fine.edges), initial=first))
        ends = fine.each(lambda b: contract([fine.edges[b]], nodes[b], starts[b]))
        seam = starts[-1], contract([fine.seam], (nodes[0][0], nodes[-1][1]), starts[-1])
        return Blocks(nodes, list(zip(starts[:-1], ends, strict=True)), seam)

    def _reserve(self, nodes: int, edges: int) -> None:
        if nodes > self.vectors.shape[1]:
            self.vectors, self.indices = _grown(self.vectors, nodes), _grown(self.indices, nodes)
        if edges > len(self._coarse[0]):
            tail, head, weight = (_grown(array, edges) for array in self._coarse)
            self._coarse = tail, head, weight


def _grown(array: np.ndarray, needed: int) -> np.ndarray:
    grown = np.zeros((*array.shape[:-1], 2 * needed), array.dtype)
    grown[..., : array.shape[-1]] = array
    return grown
