"""Blocks of consecutive nodes, which can be worked on independently.

A block's edges join two of its own nodes and are sorted by tail, with tail < head. Edges between
blocks form the seam. The last two nodes of each block are its copies of the source and the sink,
so an edge to a terminal never has to leave its block.
"""

from collections.abc import Callable
from typing import Any, NamedTuple

Span = tuple[int, int]


class Blocks(NamedTuple):
    nodes: list[Span]
    edges: list[Span]
    seam: Span

    @property
    def sources(self) -> list[int]:
        return [end - 2 for _, end in self.nodes]

    @property
    def sinks(self) -> list[int]:
        return [end - 1 for _, end in self.nodes]

    @property
    def edge_count(self) -> int:
        return sum(end - first for first, end in (*self.edges, self.seam))

    def each(self, task: Callable[[int], Any]) -> list[Any]:
        """Run `task(block)` for every block."""
        return [task(block) for block in range(len(self.nodes))]

    def over_nodes(self, loop: Callable[..., Any], *args: Any) -> list[Any]:
        """Run `loop(first, end, *args)` on the nodes of each block."""
        return self.each(lambda block: loop(*self.nodes[block], *args))

    def over_edges(self, loop: Callable[..., Any], *args: Any) -> list[Any]:
        """Run `loop(first, end, *args)` on the edges of each block, and then on the seam."""
        answers = self.each(lambda block: loop(*self.edges[block], *args))
        return [*answers, loop(*self.seam, *args)] if self.seam[1] > self.seam[0] else answers
