"""The levels of the multigrid, from the graph down to a handful of nodes.

All levels share one set of node arrays, and all but the first one set of edge arrays. So one
compiled call can run through every small level.
"""

import sys
from itertools import accumulate, pairwise

import numpy as np

from mwuflow.arrays import Floats, Ints
from mwuflow.electrical.blocks import Blocks, Span
from mwuflow.electrical.graph import BlockGraph
from mwuflow.electrical.multigrid import aggregation
from mwuflow.tuning import TUNING

SPLIT_SEAM = 0.4  # a level below one with this share of its edges in the seam is a single block
DENSE_DEGREE = 16
TABLE_BITS = 16  # the table that sums parallel edges fits a core's cache

Edges = tuple[Ints, Ints, Floats]


class Hierarchy:
    def __init__(self, graph: BlockGraph, conductance: Floats) -> None:
        self.levels = [graph.blocks]
        # Pages that are never touched cost nothing, so there is room to spare.
        nodes, edges = 2 * graph.node_count + 16, 4 * graph.edge_count + 16
        self.vectors = np.empty((5, nodes), conductance.dtype)  # the inverse diagonal, and scratch
        self.group = np.empty(nodes, np.uint32)  # each node's aggregate
        self._fine: Edges = (graph.tail, graph.head, conductance)
        tail, head = np.empty(edges, np.uint32), np.empty(edges, np.uint32)
        self._coarse: Edges = (tail, head, np.empty(edges, conductance.dtype))
        while self._add_level():
            pass

    def edges(self, depth: int) -> Edges:
        return self._coarse if depth else self._fine

    def _add_level(self) -> bool:
        """Aggregate the last level. Returns whether the level below it needs aggregating too."""
        depth, fine = len(self.levels) - 1, self.levels[-1]
        counts = self._aggregate(fine, self.edges(depth))
        first_node, first_edge = fine.nodes[-1][1], fine.seam[1] if depth else 0
        inner = first_node - fine.nodes[0][0] - 2 * len(counts)
        seam = fine.seam[1] - fine.seam[0]
        split = len(counts) > 1 and fine.edge_count >= max(TUNING.split_edges, seam / SPLIT_SEAM)
        split = split and sum(counts) < 0.6 * inner
        starts = list(accumulate((count + 2 * split for count in counts), initial=first_node))
        nodes = list(pairwise(starts)) if split else [(first_node, starts[-1] + 2)]
        self._reserve(nodes[-1][1], first_edge + fine.edge_count + len(counts) + 1)

        def renumber(block: int) -> None:
            first, end = fine.nodes[block]
            ground = nodes[block if split else 0][1] - 1
            aggregation.renumber(first, end, starts[block] - first, ground, self.group)

        fine.each(renumber)
        self.levels.append(self._contract(fine, self.edges(depth), nodes, first_edge))
        if sum(counts) == 0:
            self.vectors[:, first_node : nodes[-1][1]] = 0
        return sum(counts) > 0

    def _aggregate(self, level: Blocks, edges: Edges) -> list[int]:
        # Scratch for the strongest edges is as long as the pool, but only this level is touched.
        strongest = np.empty((2, level.nodes[-1][1]), np.uint64)
        words = edges[2].view(np.uint32)
        rank = words if edges[2].itemsize == 4 else words[sys.byteorder == "little" :: 2]
        arrays = self.vectors, strongest
        level.each(
            lambda b: aggregation.measure(*level.edges[b], level.nodes[b], *edges, rank, *arrays)
        )
        aggregation.measure_seam(*level.seam, *edges, self.vectors)
        return level.over_nodes(
            aggregation.aggregate, *edges, *arrays, *_coarsening(level)[:3], self.group
        )

    def _contract(self, fine: Blocks, edges: Edges, nodes: list[Span], first: int) -> Blocks:
        def contract(spans: list[Span], kept: int) -> int:
            size = 1 << min(TABLE_BITS, sum(end - start for start, end in spans).bit_length())
            table = np.zeros(size, np.uint64), np.empty(size, np.uint32)
            for span in spans:
                arrays = (*edges, self.group, _coarsening(fine).spread, *table)
                kept = aggregation.contract(*span, *arrays, kept, *self._coarse)
            return kept

        if len(nodes) == 1:
            end = contract([*fine.edges, fine.seam], first)
            return Blocks(nodes, [(first, end)], (end, end))
        starts = list(accumulate((end - start + 1 for start, end in fine.edges), initial=first))
        ends = fine.each(lambda block: contract([fine.edges[block]], starts[block]))
        seam = starts[-1], contract([fine.seam], starts[-1])
        return Blocks(nodes, list(zip(starts[:-1], ends, strict=True)), seam)

    def _reserve(self, nodes: int, edges: int) -> None:
        if nodes > self.vectors.shape[1]:
            self.vectors, self.group = _grown(self.vectors, nodes), _grown(self.group, nodes)
        if edges > len(self._coarse[0]):
            tail, head, weight = (_grown(array, edges) for array in self._coarse)
            self._coarse = tail, head, weight


def _coarsening(level: Blocks) -> aggregation.Coarsening:
    nodes = level.nodes[-1][1] - level.nodes[0][0]
    return aggregation.DENSE if level.edge_count > DENSE_DEGREE / 2 * nodes else aggregation.SPARSE


def _grown(array: np.ndarray, needed: int) -> np.ndarray:
    grown = np.empty((*array.shape[:-1], 2 * needed), array.dtype)
    grown[..., : array.shape[-1]] = array
    return grown
