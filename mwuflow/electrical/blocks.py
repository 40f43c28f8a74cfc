"""Blocks of consecutive nodes, which can be worked on independently.

A block's edges join two of its own nodes with tail < head, in rough order of tail. Edges between
blocks form the seam. The last two nodes of each block are its copies of the source and the sink,
so an edge to a terminal never has to leave its block.
"""

from collections.abc import Callable
from typing import Any, NamedTuple

from mwuflow.compiled.threads import in_parallel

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
        return in_parallel(task, len(self.nodes))

    def both(self, task: Callable[[int], Any]) -> list[Any]:
        """Run `task(0)` and `task(1)`, side by side if the graph is large enough to have blocks."""
        return in_parallel(task, 2, len(self.nodes) > 1)

    def over_nodes(self, loop: Callable[..., Any], *args: Any) -> list[Any]:
        """Run `loop(first, end, *args)` on the nodes of each block."""
        return self.each(lambda block: loop(*self.nodes[block], *args))

    def over_edges(self, loop: Callable[..., Any], *args: Any) -> list[Any]:
        """Run `loop(first, end, *args)` on the edges of each block, and then on the seam."""
        answers = self.each(lambda block: loop(*self.edges[block], *args))
        return [*answers, loop(*self.seam, *args)] if self.seam[1] > self.seam[0] else answers
